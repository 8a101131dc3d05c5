"""A contract whose payloads carry, in one text field, what their version cannot hold.

Each hop notes what the way back would get wrong. A hop back into that version rebuilds the payload
that it once had, and `restore` applies the edits since.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextvars import copy_context
from typing import Any

from .contract import Adapter, Contract, all_of
from .decoding import decode_exact, encode
from .errors import ContractError, ContractMismatch, MissingParameter, Unrepresentable
from .paths import lookup, split, value_at
from .restoring import restore_final
from .stash_format import Kept, Stash, read_stash
from .values import ABSENT, PARTIAL, Object, same
from .version import Version

_Keys = tuple[str, ...]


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
        for hop in route:
            kept = stash.versions.pop(hop.target, None)
            arrived = self._arrival(hop, data, kept, params)
            stash.versions.pop(hop.source, None)
            if losses := self._losses(hop, data, arrived, params):
                stash.versions[hop.source] = losses
            data = arrived
        return self._put_in(stash, data, target) if stash.versions else data

    def _taken_out(self, data: Any, version: str) -> tuple[Stash, Any]:
        if (text := lookup(data, self.stash)) is ABSENT:
            return Stash(), data
        stash = read_stash(text, self.stash)
        data = _with(data, self._keys, ABSENT)
        for length in range(len(self._keys) - 1, 0, -1)[: stash.parents]:
            if value_at(data, self._keys[:length]) == {}:
                data = _with(data, self._keys[:length], ABSENT)
        if not self._is_valid(data, version):
            raise Unrepresentable("the payload is not valid without its stash", self.stash)
        return stash, data

    def _put_in(self, stash: Stash, data: Any, version: str) -> Any:
        parents = [self._keys[:length] for length in range(len(self._keys))]
        missing = [keys for keys in parents if value_at(data, keys) is ABSENT]
        stash.parents = len(missing)
        for keys in missing:
            data = _with(data, keys, {})
        if not isinstance(value_at(data, self._keys[:-1]), dict):
            raise Unrepresentable("there is no object here to hold the stash", self.stash)
        data = _with(data, self._keys, stash.text())
        try:
            return self.versions[version].require_decoded(data)
        except ContractMismatch as error:
            raise Unrepresentable(f"the stash does not fit: {error.detail}", error.path) from None

    def _losses(self, hop: Adapter, data: Any, arrived: Any, params: Object) -> Kept:
        try:
            back = self._as_far_as_possible(arrived, hop.target, hop.source, params)
        except ContractError:  # There is no plain way back, so all of it is needed.
            return [((), data)]
        return [*_differences(data, back, ())]

    def _arrival(self, hop: Adapter, data: Any, kept: Kept | None, params: Object) -> Any:
        if kept and (original := self._rebuilt(hop, data, kept, params)) is not ABSENT:
            view = self.convert_exact(original, hop.target, hop.source, params)
            if same(view, data):
                return original
            try:
                return self._edited(hop, original, view, data, params)
            except Unrepresentable as error:
                # The edit wins over the kept values in its way.
                rest = [one for one in kept if not _overlap(one[0], split(error.path))]
                return self._arrival(hop, data, rest if rest != kept else None, params)
        return self.convert_exact(data, hop.source, hop.target, params)

    def _edited(self, hop: Adapter, original: Any, view: Any, data: Any, params: Object) -> Any:
        """The original, with the edits that turned its `view` into `data`."""
        edit = self._as_the_target_sees_it(hop, data, params)
        # What only the trip there and back has changed is nobody's edit.
        for keys, value in [*_differences(data, edit, ())]:
            is_edited = not same(value, value_at(view, keys))
            if not is_edited and self._is_valid(mended := _with(edit, keys, value), hop.source):
                edit = mended
        result = restore_final(self, edit, original, hop.source, hop.target, params)
        # The trip back can lose what the target holds well.
        plain, seen, unedited = (
            self._as_far_as_possible(one, hop.source, hop.target, params)
            for one in (data, edit, view)
        )
        for keys, value in _differences(plain, seen, ()):
            is_edited = not same(value, value_at(unedited, keys))
            mended = _with(result, keys, value if is_edited else value_at(original, keys))
            if self._is_valid(mended, hop.target):
                result = mended
        return result

    def _rebuilt(self, hop: Adapter, data: Any, kept: Kept, params: Object) -> Any:
        """A valid payload with the kept values, as far as they have a place. Else `ABSENT`."""
        is_whole = not kept[0][0]
        plain = (
            ABSENT if is_whole else self._as_far_as_possible(data, hop.source, hop.target, params)
        )
        original = plain
        for keys, value in kept:
            original = _with(original, keys, value)
        if self._is_valid(original, hop.target):
            return original
        # An edit can leave a value without a place, as when it switches to another branch.
        original = plain
        for keys, value in kept:
            if self._is_valid(fuller := _with(original, keys, value), hop.target):
                original = fuller
        return original if self._is_valid(original, hop.target) else ABSENT

    def _as_the_target_sees_it(self, hop: Adapter, data: Any, params: Object) -> Any:
        """`restore` rejects an edit that it cannot keep, and here the next stash keeps that."""
        try:
            there = self.convert_exact(data, hop.source, hop.target, params)
            return self.convert_exact(there, hop.target, hop.source, params)
        except Unrepresentable:
            return data

    def _as_far_as_possible(self, data: Any, source: str, target: str, params: Object) -> Any:
        """The conversion, in which required fields may be missing. A stash may have those."""
        try:
            return self.convert_exact(data, source, target, params)
        except MissingParameter:
            raise
        except Unrepresentable:
            context = copy_context()
            context.run(PARTIAL.set, True)
            return context.run(self.convert_exact, data, source, target, params)

    def _is_valid(self, data: Any, version: str) -> bool:
        if data is ABSENT:
            return False
        try:
            self.versions[version].require_decoded(data)
        except ContractError:
            return False
        return True


def _differences(original: Any, back: Any, keys: _Keys) -> Iterator[tuple[_Keys, Any]]:
    """A list is kept whole, since `restore` tells its elements apart by their contents."""
    if isinstance(original, dict) and isinstance(back, dict):
        for key in original | back:
            yield from _differences(original.get(key, ABSENT), back.get(key, ABSENT), (*keys, key))
    elif not same(original, back):
        yield keys, original


def _overlap(keys: _Keys, steps: Iterable[object]) -> bool:
    """Whether one of two places is the other, or inside it."""
    return all(key == step for key, step in zip(keys, steps, strict=False))


def _with(data: Any, keys: _Keys, value: Any) -> Any:
    """A copy with the value at the keys, or without one. It stays as it is if a parent is gone."""
    if not keys:
        return value
    if not isinstance(data, dict) or (keys[1:] and keys[0] not in data):
        return data
    member = _with(data.get(keys[0]), keys[1:], value)
    if member is ABSENT:
        return {key: one for key, one in data.items() if key != keys[0]}
    return {**data, keys[0]: member}
