"""The checks of one adapter on drawn payloads. Each yields its faults, and none is a pass."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from typing import Any

import pytest

from schemashim.core.errors import (
    ConflictingFields,
    ContractError,
    ContractMismatch,
    Unrepresentable,
)
from schemashim.core.paths import EACH, lookup, split
from schemashim.core.values import ABSENT, same

from ..contract import Contract
from ..decoding import encode
from .comparing import cut_down, is_at, is_declared, respelt, values_at, without_empty
from .evaluator import shown
from .expectations import Promise
from .payloads import Payloads
from .public import Public, as_payload

_ODD_VALUES: list[Any] = [True, [[]], {}]


class Properties:
    def __init__(
        self,
        promise: Promise,
        contract: Contract,
        payloads: Payloads,
        public: Public,
        spellings: dict[str, Callable[[str], str]],
    ) -> None:
        self._promise, self._public = promise, public
        self._source = contract.versions[promise.source]
        self._target = contract.versions[promise.target]
        self._inputs = payloads.for_adapter(contract, promise.source, promise.target)
        self._borrowed = set(map(id, payloads.of(self._target)))
        self._is_one_way = (promise.target, promise.source) not in contract.adapters
        self._spellings = [spellings[name] for name in promise.respells if name in spellings]

    def _converted(self) -> Iterator[tuple[Any, Any]]:
        for data in self._inputs:
            with suppress(ContractError):  # Undeclared rejections are `adapter_faults`'s to find.
                yield data, self._public.adapt(data, self._source, self._target)

    def adapter_faults(self) -> Iterator[str]:
        adapters, converted = self._public.adapters(self._source, self._target), 0
        for data in self._inputs:
            given = deepcopy(data)
            try:
                result = self._public.adapt(given, self._source, self._target)
            except ContractError as error:
                if not (self._promise.may_reject and is_declared(error)):
                    yield f"{shown(data)} is rejected with {error!r}, from {error.__context__!r}"
                continue
            converted += 1
            if not same(data, given):
                yield f"the input was changed: {shown(data)}"
            yield from self._output_faults(data, result)
            # Text is edited in place, which is another way through the code.
            is_steady = same(self._public.adapt(given, self._source, self._target), result)
            for name, adapt in adapters.items() if is_steady else ():
                if not same(other := adapt(encode(data)), result):
                    yield f"from text, {name} gives {shown(other)} and not {shown(result)}"
        if not converted and self._is_one_way and " " in self._promise.type:
            pytest.skip("no drawn message converts; its components have tests of their own")
        if not converted and not self._promise.may_reject_all:
            yield "no drawn payload could be converted: add a case with one that can"
        invalid = (one for one in _ODD_VALUES if not self._source.part("").is_valid(one))
        yield from acceptances(adapters, next(invalid, ABSENT))

    def _output_faults(self, data: Any, result: Any) -> Iterator[str]:
        promise = self._promise
        try:
            self._target.require_valid(result)
        except ContractError as error:
            yield f"{shown(data)} gives invalid output: {error}"
        for path, marker in self._target.markers.items():
            found = lookup(result, path)
            if marker is not ABSENT and found is not ABSENT and not same(found, marker):
                yield f"the marker {path} is {shown(found)}"
        supplied = {target: values_at(data, source) for source, target in promise.kept.items()}
        for target, values in supplied.items():
            arrived = values_at(result, target)
            for position, value in values.items():
                found = arrived.get(position, ABSENT)
                # A null that moves into an object in its own place stays outside it.
                if not same(found, value) and not (value is None and found is ABSENT):
                    yield f"{target} is {shown(found)}, and not {shown(value)}"
        for source, target in promise.unless_unfit.items():
            allowed = [*values_at(data, source).values(), *promise.stand_ins]
            for found in values_at(result, target).values():
                if not any(same(found, one) for one in allowed):
                    yield f"{target} is {shown(found)}, which is neither {source} nor its stand-in"
        for path in (*promise.defaults, *promise.filled, *promise.removed):
            *parents, key = split(path)
            for position, parent in values_at(result, parents).items():
                if not isinstance(parent, dict) or position in supplied.get(path, ()):
                    continue
                found = parent.get(key, ABSENT)
                wanted = promise.defaults.get(path, ABSENT)
                if found is ABSENT if path in promise.filled else not same(found, wanted):
                    yield f"{shown(data)} gives a result in which {path} is {shown(found)}"

    def round_trip_faults(self) -> Iterator[str]:
        completed = 0
        for data, there in self._converted():
            if id(data) in self._borrowed:
                continue  # Its undeclared keys are the target's fields, which the rules write anew.
            try:
                back = self._public.adapt(there, self._target, self._source)
            except ContractError as error:
                if any(is_at(error.path, path) for path in self._promise.converted):
                    yield f"{shown(data)} does not come back: {error}"
                continue
            completed += 1
            pairs = [(data, back)] if self._promise.lossless else self._returned(data, back)
            for given, got in pairs:
                if not self._says_the_same(given, got):
                    yield f"{shown(given)} comes back as {shown(got)}"
        if not completed:
            pytest.skip("every drawn payload is rejected on the way there or back")

    def _returned(self, data: Any, back: Any) -> Iterator[tuple[Any, Any]]:
        """Each value that must return, where the lists and objects around it have."""
        for path in self._promise.returning:
            steps = split(path)
            lists = (steps[:length] for length, step in enumerate(steps) if step is EACH)
            if all(
                values_at(data, (*one, EACH)).keys() == values_at(back, (*one, EACH)).keys()
                for one in lists
            ):
                values, parents = values_at(back, steps), values_at(back, steps[:-1])
                for position, value in values_at(data, steps).items():
                    if position in values or isinstance(parents.get(position), dict):
                        yield {path: value}, {path: values.get(position, ABSENT)}

    def _says_the_same(self, given: Any, got: Any) -> bool:
        """Apart from the spellings that the promise lists."""
        respells = self._promise.respells
        given, got = respelt(given, *self._spellings), respelt(got, *self._spellings)
        if "an empty parent" in respells:
            given, got = without_empty(given), without_empty(got)
        if any(one.startswith(("an absent", "a default")) for one in respells):
            got = cut_down(got, given)
        return same(given, got)

    def unedited_faults(self) -> Iterator[str]:
        for original, view in self._views():
            restored = self._public.restore(view, original, self._target, self._source)
            if encode(restored) != encode(original):
                yield f"{shown(original)} is restored as {shown(restored)}"

    def edit_faults(self) -> Iterator[str]:
        completed = 0
        for (original, view), (_, other) in pairwise(self._views()):
            for edit in filter(self._is_valid_edit, _mixtures(view, other)):
                given = deepcopy([edit, original])
                with suppress(Unrepresentable, ConflictingFields):
                    restored = self._public.restore(edit, original, self._target, self._source)
                    completed += 1
                    self._source.require_valid(restored)
                    seen = self._public.adapt(restored, self._source, self._target)
                    if not same(without_empty(cut_down(seen, edit)), without_empty(edit)):
                        yield f"the edit {shown(edit)} shows as {shown(seen)}"
                if not same(given, [edit, original]):
                    yield f"an input was changed: {shown(given)}"
        if not completed:
            pytest.skip("no drawn edit can be stored")

    def _views(self) -> list[tuple[Any, Any]]:
        views = [*self._converted()][:16]
        if not views:
            pytest.skip("no drawn payload has a view")
        return views

    def _is_valid_edit(self, edit: Any) -> bool:
        with suppress(ContractError):
            self._target.require_valid(edit)
            return True
        return False


def _mixtures(view: Any, other: Any) -> Iterator[Any]:
    """The other view, and this one with a field of the other."""
    yield other
    if isinstance(view, dict) and isinstance(other, dict):
        keys = [key for key in other if not same(view.get(key, ABSENT), other[key])]
        yield from (view | {key: other[key]} for key in keys[:: len(keys) // 3 + 1])


def acceptances(readers: dict[str, Callable[..., Any]], data: Any) -> Iterator[str]:
    """The functions that fail to reject invalid data as such."""
    for name, read in readers.items() if data is not ABSENT else ():
        with suppress(ContractMismatch):
            read(as_payload(deepcopy(data)))
            yield f"{name} accepts {shown(data)}"
