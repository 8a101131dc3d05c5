"""The checks behind a contract's generated tests. Each returns its faults, and none is a pass."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import islice
from typing import Any

import pytest

from schemashim.core.errors import ContractError
from schemashim.core.routes import shortest_routes
from schemashim.core.values import ABSENT, Object, same

from ..decoding import decode, encode
from ..spelling import plain_number, plain_time
from ..version import Version
from .comparing import is_declared, respelt, values_at
from .damage import damaged
from .evaluator import Failed, evaluate, shown
from .expectations import Control, Promise, Witness
from .matrix import Matrix
from .payloads import Payloads, is_valid
from .properties import Properties, acceptances
from .public import Public, as_payload

_PARSED_TYPES = 30


class Suite:
    def __init__(
        self,
        package: str,
        matrix: Matrix,
        promises: list[Promise],
        params: dict[str, Object] | None = None,
        spellings: dict[str, Callable[[str], str]] | None = None,
        is_api: bool = False,
    ) -> None:
        self._is_api = is_api
        self._matrix = matrix
        self._contract = matrix.contract
        self._promises = promises
        self._spellings = spellings or {}
        self._payloads = Payloads(matrix, params or {})
        self._public = Public(package, matrix.contract, self._payloads.params)

    def routes(self) -> list[tuple[str, str, str]]:
        """Each correct output, with each version that it can reach."""
        return [
            (case.name, output.name, version)
            for case in self._matrix.cases.values()
            for output in case.outputs
            if not output.is_control
            and (
                output.payload is ABSENT
                or is_valid(self._matrix.judge(output), encode(output.payload))
            )
            for version in shortest_routes(
                self._matrix.contract_of(output).adapters, output.version
            )
        ]

    def _params(self, case: str) -> Object:
        outputs = self._matrix.cases[case].outputs
        return self._payloads.params | {k: v for one in outputs for k, v in one.params.items()}

    def route_faults(self, case_name: str, output_name: str, version: str) -> list[str]:
        case, payload = self._matrix.cases[case_name], self._matrix.payload(case_name, output_name)
        output = case.output(output_name)
        if isinstance(payload, Failed):
            return [payload.reason]
        contract = self._matrix.contract_of(output)
        route = contract.route(output.version, version)
        passed = [contract.versions[name] for name in (output.version, *(a.target for a in route))]
        try:
            params = self._params(case_name) | output.params
            data = self._matrix.adapted(payload, output, version, params)
        except ContractError as error:
            if not is_valid(passed[0], payload):
                pytest.skip(f"not valid under its own version, so left to the matrix: {error}")
            guessed = any(name not in output.params for one in route for name in one.params)
            if is_declared(error) and (
                guessed or passed[-1] not in map(self._matrix.judge, case.outputs)
            ):
                pytest.skip(f"version {version} cannot hold this output: {error}")
            return [f"rejected, though the case has an output of version {version}: {error}"]
        expected = case.facts_for(version, output)
        needs = [fact for fact in expected if all(fact in one.facts for one in passed)]
        found = passed[-1].read_facts(passed[-1].require_valid(data))
        _, reason = evaluate(respelt(found, plain_time), respelt(expected, plain_time), needs)
        return [reason] if reason else []

    def change_faults(self, change: Witness) -> list[str]:
        case = self._matrix.cases[change.case]
        source, target = case.output(change.source), case.output(change.target)
        before, after = (self._matrix.payload(case.name, one.name) for one in (source, target))
        if isinstance(before, Failed) or isinstance(after, Failed):
            return [one.reason for one in (before, after) if isinstance(one, Failed)]
        params = self._params(case.name) | source.params
        adapted = self._matrix.adapted(before, source, target.version, params)
        pairs = [
            (path, values_at(adapted, path), values_at(decode(after), path))
            for path in change.paths
        ]
        if not any(wanted for _, _, wanted in pairs):
            return [f"{target.name} has none of the fields that the rule converts"]
        return [
            f"{path}: {shown([*got.values()])}, expected {shown([*wanted.values()])}"
            for path, got, wanted in pairs
            if not same(respelt(got, plain_time), respelt(wanted, plain_time))
        ]

    def parser_faults(self, name: str) -> list[str]:
        """Of an API, an even choice of the components, since it may have hundreds."""
        version = self._contract.versions[name]
        types = (
            [one for one in version.schema["properties"] if " " not in one]
            if self._is_api
            else [""]
        )
        chosen = types[:: len(types) // _PARSED_TYPES + 1]
        return [fault for one in chosen for fault in self._parser_faults(version.of_type(one))][:5]

    def _parser_faults(self, version: Version[Any]) -> list[str]:
        faults = self._payloads.lack(version)
        for data in self._payloads.of(version):
            for reader, check in self._public.readers("check", version).items():
                if not same(check(as_payload(deepcopy(data))), data):
                    faults.append(f"{reader} does not give back {shown(data)}")
            wanted = respelt(data, plain_number)
            for reader, parse in self._public.readers("parse", version).items():
                dumped = respelt(parse(as_payload(data)).model_dump(mode="json"), plain_number)
                if not same(dumped, wanted):
                    faults.append(f"the model from {reader} does not give back {shown(data)}")
        return faults

    def control_faults(self, control: Control) -> list[str]:
        payloads = self._payloads.of(self._contract.versions[control.version])
        if (data := damaged(payloads, control.damage, control.path)) is ABSENT:
            pytest.skip(f"no drawn payload has {control.path}")
        return self._acceptances(control.version, data)

    def neighbour_faults(self, version: str, name: str) -> list[str]:
        other = self._contract.versions[name]
        return self._payloads.lack(other) or self._acceptances(
            version, self._payloads.of(other)[-1]
        )

    def _acceptances(self, name: str, data: Any) -> list[str]:
        """The functions that read the version and fail to reject the data."""
        versions, public = self._contract.versions, self._public
        readers = [public.readers(verb, versions[name]) for verb in ("check", "parse")]
        readers += [
            public.adapters(versions[source], versions[target])
            for source, target in self._contract.adapters
            if source == name
        ]
        return [fault for own in readers for fault in acceptances(own, data)]

    def _faults(self, promise: Promise, check: Callable[[Properties], Iterator[str]]) -> list[str]:
        contract = self._contract.of_type(promise.type, promise.source)
        properties = Properties(promise, contract, self._payloads, self._public, self._spellings)
        faults: list[str] = []
        try:
            faults.extend(islice(check(properties), 5))
        except pytest.skip.Exception:
            if not faults:
                raise
        return faults

    def adapter_faults(self, promise: Promise) -> list[str]:
        return self._faults(promise, Properties.adapter_faults)

    def _two_way(self) -> Iterator[Promise]:
        return (
            one for one in self._promises if (one.target, one.source) in self._contract.adapters
        )

    def round_trips(self) -> list[Promise]:
        return [one for one in self._two_way() if one.lossless or one.returning or one.converted]

    def round_trip_faults(self, promise: Promise) -> list[str]:
        return self._faults(promise, Properties.round_trip_faults)

    def restorable(self) -> list[Promise]:
        """Each way from a stored payload to a client's view. A message of an API is not stored."""
        live = {*self._contract.supported}
        return [
            one
            for one in self._two_way()
            if {one.source, one.target} <= live and " " not in one.type
        ]

    def unedited_faults(self, promise: Promise) -> list[str]:
        return self._faults(promise, Properties.unedited_faults)

    def edit_faults(self, promise: Promise) -> list[str]:
        return self._faults(promise, Properties.edit_faults)
