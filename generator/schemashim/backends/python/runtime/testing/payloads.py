"""The valid payloads that a contract's property tests run on."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import jiter

from schemashim.core.errors import ContractError
from schemashim.core.values import ABSENT, Object

from ..decoding import decode
from .cases import Case, Output
from .matrix import Matrix
from .sampler import Sampler

_PER_VERSION = 40


class Payloads:
    def __init__(self, matrix: Matrix, param_schemas: dict[str, Object]) -> None:
        self._matrix = matrix
        self._contract = matrix.contract
        self._param_schemas = param_schemas
        self._drawn: dict[str, list[Any]] = {}

    @cached_property
    def params(self) -> Object:
        """A value for each parameter, drawn from the schema of the field that it fills."""
        return {name: Sampler(schema).sample(1) for name, schema in self._param_schemas.items()}

    @staticmethod
    def given_params(case: Case) -> Object:
        return {name: value for output in case.outputs for name, value in output.params.items()}

    def convert(self, data: Any, source: str, target: str) -> Any:
        return self._contract.convert(data, source, target, self.params)

    def is_valid(self, version: str, payload: bytes) -> bool:
        with suppress(ContractError):
            self._contract.versions[version].require_valid(decode(payload))
            return True
        return False

    def is_invalid_on_purpose(self, output: Output) -> bool:
        return output.payload is not ABSENT and not self.is_valid(
            output.version, jiter.to_json(output.payload)
        )

    def drawn(self, name: str) -> list[Any]:
        if name not in self._drawn:
            version = self._contract.versions[name]
            self._drawn[name] = []
            for data in Sampler(version.schema).samples(_PER_VERSION):
                with suppress(ContractError):
                    for copy in version.copies:
                        data = copy.write(copy.removed(data))
                    self._drawn[name].append(version.require_valid(data))
        return self._drawn[name]

    def of(self, version: str) -> list[Any]:
        """The drawn payloads, and the valid outputs of the cases."""
        outputs = (
            self._matrix.payload(case.name, output.name)
            for case in self._matrix.cases.values()
            for output in case.outputs
            if output.version == version
        )
        valid = (
            text for text in outputs if isinstance(text, bytes) and self.is_valid(version, text)
        )
        return self.drawn(version) + [decode(text) for text in valid]

    def lack(self, version: str) -> list[str]:
        return (
            []
            if self.of(version)
            else [f"no payload of version {version} could be drawn: add a case"]
        )

    def for_adapter(self, source: str, target: str) -> list[Any]:
        """Payloads of the source, with some that are known to fit a stricter target."""
        found = self.of(source)
        require_valid = self._contract.versions[source].require_valid
        for data in self.of(target):
            with suppress(ContractError):
                found.append(require_valid(data))
            with suppress(ContractError):
                if (target, source) in self._contract.adapters:
                    found.append(require_valid(self.convert(data, target, source)))
        return found
