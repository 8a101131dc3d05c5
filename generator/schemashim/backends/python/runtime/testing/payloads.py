"""The valid payloads that a contract's property tests run on."""

from contextlib import suppress
from typing import Any

from schemashim.core.errors import ContractError
from schemashim.core.values import Object

from ..contract import Contract
from ..decoding import decode
from ..version import Version
from .matrix import Matrix
from .sampler import Sampler

_PER_VERSION, _PER_TYPE = 40, 8


class Payloads:
    def __init__(self, matrix: Matrix, param_schemas: dict[str, Object]) -> None:
        self._matrix = matrix
        self._found: dict[Version[Any], list[Any]] = {}
        self.params = {name: Sampler(schema).sample(1) for name, schema in param_schemas.items()}
        """A value for each parameter, drawn from the schema of the field that it fills."""

    def of(self, version: Version[Any]) -> list[Any]:
        """The valid outputs of the cases, and drawn payloads."""
        if version not in self._found:
            found = self._found[version] = []
            for case in self._matrix.cases.values():
                for output in case.outputs:
                    if self._matrix.judge(output) is version:
                        text = self._matrix.payload(case.name, output.name)
                        found += [decode(text)] if is_valid(version, text) else []  # type: ignore[arg-type]
            count = _PER_TYPE if version.type else _PER_VERSION
            for data in Sampler(version.schema).samples(count):
                with suppress(ContractError):
                    for copy in version.copies:
                        data = copy.write(copy.removed(data))
                    found.append(version.require_valid(data))
        return self._found[version]

    def lack(self, version: Version[Any]) -> list[str]:
        fault = f"no payload of {version.type or version.title} could be drawn: add a case"
        return [] if self.of(version) else [fault]

    def for_adapter(self, contract: Contract, source: str, target: str) -> list[Any]:
        """Payloads of the source, with some that are known to fit a stricter target."""
        version = contract.versions[source]
        found = [*self.of(version)]
        for data in self.of(contract.versions[target]):
            with suppress(ContractError):
                found.append(version.require_valid(data))
            with suppress(ContractError):
                if (target, source) in contract.adapters:
                    back = contract.convert(data, target, source, self.params)
                    found.append(version.require_valid(back))
        return found


def is_valid(version: Version[Any], payload: object) -> bool:
    with suppress(ContractError):
        if isinstance(payload, bytes):
            version.require_valid(decode(payload))
            return True
    return False
