"""A contract whose payloads carry, in one text field, what their version cannot hold.

Each hop notes what the way back would get wrong. A hop back into that version takes it out again.
"""

from collections.abc import Mapping
from typing import Any

from .contract import Adapter, Contract, all_of
from .decoding import decode_exact, encode
from .differences import differences, with_value
from .errors import ContractError, ContractMismatch, Unrepresentable
from .hop import Hop
from .paths import lookup, split, value_at
from .stash_format import Kept, Stash, read_stash
from .unstashing import Unstashing
from .values import ABSENT, Object, same
from .version import Version


class StashingContract(Contract):
    stash: str

    def __init__(
        self,
        name: str,
        versions: list[Version[Any]],
        adapters: list[Adapter],
        version_fields: tuple[str, ...],
        default_version: str | None,
        stash: str,
    ) -> None:
        super().__init__(name, versions, adapters, version_fields, default_version)
        self.stash = stash
        self._keys = tuple(map(str, split(stash)))

    def adapt(self, payload: Any, to: str, source: str | None, params: Mapping[str, Any]) -> Any:
        # Decoded anew, so that the result shares nothing, and a float stands wherever one can.
        return decode_exact(self.adapt_json(payload, to, source, params))

    def adapt_json(
        self, payload: Any, to: str, source: str | None, params: Mapping[str, Any]
    ) -> bytes:
        target = self.target(to, params)
        version, data = self.read_exact(payload, source)
        return encode(self._stashing(data, version.name, target, {**params}))

    def convert_all(
        self, data: Any, source: str, target: str, params: Mapping[str, Any], in_place: bool = False
    ) -> list[Any]:
        return all_of(self._stashing, data, source, target, {**params})

    def _stashing(self, data: Any, source: str, target: str, params: Object) -> Any:
        route = self.route(source, target)
        if not route:
            return data
        stash, data = self._taken_out(data, source)
        for adapter in route:
            hop = Hop(self, adapter.source, adapter.target, params)
            kept, seen = stash.pop(hop.target)
            arrived = Unstashing(hop, data).result(kept, seen)
            stash.put(hop.source, *_losses(hop, data, arrived, has_gained=bool(kept)))
            data = arrived
        return self._put_in(stash, data, target) if stash.versions else data

    def _taken_out(self, data: Any, version: str) -> tuple[Stash, Any]:
        if (text := lookup(data, self.stash)) is ABSENT:
            return Stash(), data
        stash = read_stash(text, self.stash)
        data = with_value(data, self._keys, ABSENT)
        for length in range(len(self._keys) - 1, 0, -1)[: stash.parents]:
            if value_at(data, self._keys[:length]) == {}:
                data = with_value(data, self._keys[:length], ABSENT)
        try:
            self.versions[version].require_decoded(data)
        except ContractError:
            raise Unrepresentable(
                "the payload is not valid without its stash", self.stash
            ) from None
        return stash, data

    def _put_in(self, stash: Stash, data: Any, version: str) -> Any:
        parents = [self._keys[:length] for length in range(len(self._keys))]
        missing = [keys for keys in parents if value_at(data, keys) is ABSENT]
        stash.parents = len(missing)
        for keys in missing:
            data = with_value(data, keys, {})
        if not isinstance(value_at(data, self._keys[:-1]), dict):
            raise Unrepresentable("there is no object here to hold the stash", self.stash)
        data = with_value(data, self._keys, stash.text())
        try:
            return self.versions[version].require_decoded(data)
        except ContractMismatch as error:
            raise Unrepresentable(f"the stash does not fit: {error.detail}", error.path) from None


def _losses(hop: Hop, data: Any, arrived: Any, has_gained: bool) -> tuple[Kept, Kept]:
    """What the way back would get wrong, and what the client sees of that only thanks to a stash.

    A value from the stash can complete a list element that a plain conversion would leave out.
    """
    back = hop.reversed().convert_as_far_as_possible
    try:
        shown = back(arrived)
    except ContractError:  # There is no plain way back, so all of it is needed.
        return [((), data)], []
    kept = [*differences(data, shown)]
    if not (kept and has_gained):
        return kept, []
    try:
        plain = back(hop.convert(data))
    except ContractError:
        plain = ABSENT
    seen = ((keys, value_at(shown, keys)) for keys, _ in kept)
    return kept, [(keys, value) for keys, value in seen if not same(value, value_at(plain, keys))]
