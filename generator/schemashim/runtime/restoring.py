"""Writing a client's edit back into a stored payload of another version."""

from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from .contract import Adapter, Contract
from .convert.numbers import EXACT_RESULTS
from .decoding import decode_exact, encode
from .descent import OMITTED
from .errors import ConflictingFields, ContractError, ContractMismatch, Unrepresentable
from .merging import MOVED, Merge, MergePosition
from .moving import without_moved
from .paths import join
from .spelling import lacking
from .values import PARTIAL, Object, copied, same, with_flag


def restore(
    contract: Contract, edited: Any, original: Any, source: str, to: str, params: Object
) -> Any:
    """Apply a client's edit, made in version `source`, to the original of version `to`."""
    edit, stored = _inputs(contract, edited, original, source, contract.target(to, params))
    route = contract.route(to, source)
    result = copy_context().run(
        _restored, contract, route, edit, copied(stored), params, is_final=False
    )
    return _exact_copy(result)


def restore_final(
    contract: Contract, edit: Any, stored: Any, source: str, to: str, params: Object
) -> Any:
    """As `restore`, for a decoded, valid edit that may be stored already.

    An unclear edit gets its likeliest reading. The result may share values with the edit.
    """
    route = contract.route(to, source)
    return copy_context().run(
        _restored, contract, route, edit, copied(stored), params, is_final=True
    )


def restore_lossless(
    contract: Contract, edited: Any, original: Any, source: str, to: str, params: Object
) -> Any:
    """As `restore`, where no adapter hides or respells anything, so there is nothing to merge."""
    edit, stored = _inputs(contract, edited, original, source, contract.target(to, params))
    is_unedited = same(contract.convert_exact(stored, to, source, params), edit)
    return _exact_copy(stored if is_unedited else contract.convert_exact(edit, source, to, params))


def _inputs(contract: Contract, edited: Any, original: Any, source: str, to: str) -> list[Any]:
    client = contract.version(source).name
    return [contract.read_exact(edited, client)[1], contract.read_exact(original, to)[1]]


def _exact_copy(data: Any) -> Any:
    """Copy the data without rounding: a number that no float holds becomes a `Decimal`."""
    return decode_exact(encode(data))


def _restored(
    contract: Contract, route: list[Adapter], edit: Any, stored: Any, params: Object, is_final: bool
) -> Any:
    EXACT_RESULTS.set(True)
    OMITTED.set({})
    views = [stored]
    for hop in route:
        views.append(contract.convert(views[-1], hop.source, hop.target, params))
    way_back = _WayBack(contract, route, views, params, is_final)
    result, losses = way_back.apply(edit)
    if losses and not is_final and (rest := without_moved(views[-1], edit)) is not views[-1]:
        # What the client moved has hidden data if its removal alone loses some.
        with suppress(ContractError):
            losses = way_back.apply(contract.versions[route[-1].target].require_decoded(rest))[1]
        if losses:
            raise losses[0].refusal(MOVED)
    return result


@dataclass(frozen=True)
class _WayBack:
    """Restores one mapping at a time, so that each step works on a whole, valid payload."""

    contract: Contract
    route: list[Adapter]
    views: list[Any]
    """The stored payload, and what each hop makes of it."""
    params: Object
    is_final: bool

    def apply(self, edit: Any) -> tuple[Any, list[MergePosition]]:
        """Return the stored payload with this edit, and the places where hidden data is gone."""
        losses: list[MergePosition] = []
        merge: Merge | None = None
        for hop, (stored, view) in reversed([*zip(self.route, pairwise(self.views), strict=True)]):
            is_ordered = merge is not None and merge.minds_order
            if same(view, edit) and not (is_ordered and repr(view) != repr(edit)):
                return self.views[0], losses
            padded = merge.padded() if merge else None
            version = self.contract.versions[hop.source]
            merge = Merge(version, hop.layout, is_ordered, self.is_final)
            try:
                mine = self._as_stored(hop, edit)
                fuller = None if padded is None else self._as_stored(hop, padded)
                merged = merge.run(stored, self._as_stored(hop, view), mine, fuller)
                result = version.require_decoded(merged)
                self._check(hop, merge, result, edit, mine)
            except (ContractMismatch, ConflictingFields) as error:
                detail = f"the edit does not fit what is stored: {error.detail}"
                raise Unrepresentable(detail, error.path) from None
            edit, losses = result, merge.losses + losses
        return edit, losses

    def _as_stored(self, hop: Adapter, data: Any) -> Any:
        return with_flag(PARTIAL, self.contract.convert, data, hop.target, hop.source, self.params)

    def _check(self, hop: Adapter, merge: Merge, result: Any, edit: Any, mine: Any) -> None:
        """Raise unless the view of the result is the edit."""
        version = self.contract.versions[hop.source]
        shown = self.contract.convert(result, hop.source, hop.target, self.params)
        # What the stored version cannot hold of a final edit goes to the stash.
        if self.is_final and merge.agree(self._as_stored(hop, shown), mine):
            return
        place = lacking(shown, edit)
        if place is None and (extra := lacking(edit, shown)) is not None:
            # The result may have a default or a marker that the edit lacks, if it means the same.
            place = None if merge.agree(self._as_stored(hop, shown), mine) else extra
        if place is not None:
            raise Unrepresentable(f"{version.title} would not give this edit back", join(place))
