"""Writing a client's edit back into a stored payload of another version."""

from contextvars import copy_context
from typing import Any

from .contract import Adapter, Contract
from .convert.numbers import EXACT_RESULTS
from .decoding import decode_exact, encode
from .descent import OMITTED
from .errors import ConflictingFields, ContractMismatch, Unrepresentable
from .merging import Merge
from .paths import join
from .spelling import lacking
from .values import PARTIAL, Object, copied, same


def restore(
    contract: Contract, edited: Any, original: Any, source: str, to: str, params: Object
) -> Any:
    """Apply a client's edit, made in version `source`, to the original of version `to`."""
    edit, stored = _inputs(contract, edited, original, source, contract.target(to, params))
    route = contract.route(to, source)
    return _exact_copy(copy_context().run(_restored, contract, route, edit, copied(stored), params))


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
    contract: Contract, route: list[Adapter], edit: Any, stored: Any, params: Object
) -> Any:
    """Restore one mapping at a time, so that each step works on a whole, valid payload."""
    EXACT_RESULTS.set(True)
    OMITTED.set({})
    views = [stored]
    for hop in route:
        views.append(contract.convert(views[-1], hop.source, hop.target, params))
    for hop in reversed(route):
        view = views.pop()
        if same(view, edit):
            return stored
        try:
            edit = _written_back(contract, hop, edit, view, views[-1], params)
        except (ContractMismatch, ConflictingFields) as error:
            detail = f"the edit does not fit what is stored: {error.detail}"
            raise Unrepresentable(detail, error.path) from None
    return edit


def _written_back(
    contract: Contract, hop: Adapter, edit: Any, view: Any, stored: Any, params: Object
) -> Any:
    def as_stored(data: Any) -> Any:
        context = copy_context()
        context.run(PARTIAL.set, True)
        return context.run(contract.convert, data, hop.target, hop.source, params)

    version = contract.versions[hop.source]
    merge, mine = Merge(version, hop.layout), as_stored(edit)
    result = version.require_decoded(merge.run(stored, as_stored(view), mine))
    shown = contract.convert(result, hop.source, hop.target, params)
    place = lacking(shown, edit)
    if place is None and (extra := lacking(edit, shown)) is not None:
        # The result may have a default or a marker that the edit lacks, if the meaning is the same.
        place = None if merge.agree(as_stored(shown), mine) else extra
    if place is not None:
        raise Unrepresentable(f"{version.title} would not give this edit back", join(place))
    return result
