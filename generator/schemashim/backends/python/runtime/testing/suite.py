"""The checks behind a contract's generated tests. Each returns its faults, and none is a pass."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

import pytest

from schemashim.core.errors import (
    ConflictingFields,
    ContractError,
    ContractMismatch,
    Unrepresentable,
)
from schemashim.core.paths import EACH, find, split
from schemashim.core.routes import shortest_routes
from schemashim.core.values import ABSENT, Object, same

from ..decoding import decode
from .evaluator import Failed, evaluate, shown
from .expectations import Control, Promise, Witness
from .matrix import Matrix
from .payloads import Payloads
from .spelling import in_utc, without_leading_zeros

_SPOILT = {"missing": ABSENT, "boolean": True, "decimal": "15.00"}


class Suite:
    def __init__(
        self, matrix: Matrix, promises: list[Promise], params: dict[str, Object] | None = None
    ) -> None:
        self._matrix = matrix
        self._contract = matrix.contract
        self._promises = {(promise.source, promise.target): promise for promise in promises}
        self._payloads = Payloads(matrix, params or {})

    def routes(self) -> list[tuple[str, str, str]]:
        """Each correct output, with each version that it can reach."""
        return [
            (case.name, output.name, version)
            for case in self._matrix.cases.values()
            for output in case.outputs
            if not output.is_control and not self._payloads.is_invalid_on_purpose(output)
            for version in shortest_routes(self._contract.adapters, output.version)
        ]

    def route_faults(self, case_name: str, output_name: str, version: str) -> list[str]:
        case, payload = self._matrix.cases[case_name], self._matrix.payload(case_name, output_name)
        output = case.output(output_name)
        if isinstance(payload, Failed):
            return [payload.reason]
        route = self._contract.route(output.version, version)
        given = self._payloads.given_params(case) | output.params
        try:
            data = self._matrix.adapted(
                payload, output.version, version, self._payloads.params | given
            )
        except ContractError as error:
            if not self._payloads.is_valid(output.version, payload):
                pytest.skip(f"not valid under its own version, so left to the matrix: {error}")
            guessed = any(name not in output.params for one in route for name in one.params)
            if _is_declared(error) and (guessed or all(o.version != version for o in case.outputs)):
                pytest.skip(f"version {version} cannot hold this output: {error}")
            return [f"rejected, though the case has an output of version {version}: {error}"]
        passed = [
            self._contract.versions[name] for name in (output.version, *(a.target for a in route))
        ]
        expected = case.facts_for(version, output)
        needs = [fact for fact in expected if all(fact in one.facts for one in passed)]
        found = passed[-1].read_facts(passed[-1].require_valid(data))
        _, reason = evaluate(in_utc(found), in_utc(expected), needs)
        return [reason] if reason else []

    def change_faults(self, change: Witness) -> list[str]:
        case = self._matrix.cases[change.case]
        source, target = case.output(change.source), case.output(change.target)
        before, after = (self._matrix.payload(case.name, one.name) for one in (source, target))
        if isinstance(before, Failed) or isinstance(after, Failed):
            return [one.reason for one in (before, after) if isinstance(one, Failed)]
        params = self._payloads.params | self._payloads.given_params(case) | source.params
        adapted = self._matrix.adapted(before, source.version, target.version, params)
        pairs = [
            (path, _values(adapted, path), _values(decode(after), path)) for path in change.paths
        ]
        if not any(wanted for _, _, wanted in pairs):
            return [f"{target.name} has none of the fields that the rule converts"]
        return [
            f"{path}: {shown([*got.values()])}, expected {shown([*wanted.values()])}"
            for path, got, wanted in pairs
            if not same(in_utc(got), in_utc(wanted))
        ]

    def parser_faults(self, name: str) -> list[str]:
        version = self._contract.versions[name]
        faults = self._payloads.lack(name)
        for data in self._payloads.drawn(name):
            dumped = version.build(version.require_valid(data)).model_dump(mode="json")
            if not same(without_leading_zeros(dumped), without_leading_zeros(data)):
                faults.append(f"the model does not give back {shown(data)}")
        return faults

    def control_faults(self, control: Control) -> list[str]:
        for data in self._payloads.of(control.version):
            for (*parents, key), _ in find(data, split(control.path)):
                holder = spoilt = deepcopy(data)
                for parent in parents:
                    holder = holder[parent]
                holder[key] = _SPOILT[control.damage]
                if holder[key] is ABSENT:
                    del holder[key]
                return self._acceptances(control.version, spoilt)
        pytest.skip(f"no drawn payload has {control.path}")

    def neighbour_faults(self, version: str, other: str) -> list[str]:
        return self._payloads.lack(other) or self._acceptances(version, self._payloads.of(other)[0])

    def _acceptances(self, version: str, data: Any) -> list[str]:
        """The functions that read the version and fail to reject the data."""
        readers = {"the parser": self._contract.versions[version].check} | {
            f"the adapter to {target}": partial(
                self._contract.adapt, to=target, source=version, params=self._payloads.params
            )
            for source, target in self._contract.adapters
            if source == version and target in self._contract.supported
        }
        faults = []
        for name, read in readers.items():
            with suppress(ContractMismatch):
                read(data)
                faults.append(f"{name} accepts {shown(data)}")
        return faults

    def adapter_faults(self, promise: Promise) -> list[str]:
        faults, converted = [], 0
        for data in self._payloads.for_adapter(promise.source, promise.target):
            untouched = deepcopy(data)
            try:
                result = self._payloads.convert(data, promise.source, promise.target)
            except ContractError as error:
                if not (promise.may_reject and _is_declared(error)):
                    faults.append(
                        f"{shown(data)} is rejected with {error!r}, from {error.__context__!r}"
                    )
                continue
            converted += 1
            if not same(data, untouched):
                faults.append(f"the input was changed: {shown(untouched)}")
            faults += self._output_faults(promise, data, result)
        if not converted and not faults and not promise.may_reject_all:
            faults.append("no drawn payload could be converted: add a case with one that can")
        return faults[:5]

    def _output_faults(self, promise: Promise, data: Any, result: Any) -> Iterator[str]:
        try:
            self._contract.versions[promise.target].require_valid(result)
        except ContractError as error:
            yield f"{shown(data)} gives invalid output: {error}"
        for source, target in promise.kept.items():
            arrived = _values(result, target)
            for position, value in _values(data, source).items():
                found = arrived.get(position, ABSENT)
                # A null that moves into an object in its own place stays outside it.
                if not same(found, value) and not (value is None and found is ABSENT):
                    yield f"{source} is {shown(value)}, and {target} is {shown(found)}"

    def round_trips(self) -> list[Promise]:
        promises = self._promises.values()
        return [
            one for one in promises if one.lossless and (one.target, one.source) in self._promises
        ]

    def round_trip_faults(self, promise: Promise) -> list[str]:
        def there_and_back(data: Any) -> Any:
            there = self._payloads.convert(data, promise.source, promise.target)
            return self._payloads.convert(there, promise.target, promise.source)

        faults, completed = [], 0
        for data in self._payloads.for_adapter(promise.source, promise.target):
            # Undeclared rejections are the other test's to find.
            with suppress(Unrepresentable, ConflictingFields):
                settled = there_and_back(data)
                if not same(again := there_and_back(settled), settled):
                    faults.append(f"{shown(settled)} comes back as {shown(again)}")
                completed += 1
        if not completed:
            pytest.skip("every drawn payload is rejected on the way there or back")
        return faults[:5]


def _is_declared(error: ContractError) -> bool:
    """A hook rejects a payload with a `ValueError`; anything else that it raises is a bug."""
    is_rejection = isinstance(error, Unrepresentable | ConflictingFields)
    return is_rejection and isinstance(error.__context__, ValueError | None)


def _values(data: Any, path: str) -> dict[str, Any]:
    """The values at a path, by what each `*` stands for."""
    steps = split(path)
    return {
        str([key for key, step in zip(place, steps, strict=True) if step is EACH]): value
        for place, value in find(data, steps)
    }
