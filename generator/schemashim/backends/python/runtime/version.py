"""One version of a contract."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from importlib import import_module
from typing import Any

from schemashim.core.faults import Fault
from schemashim.core.paths import lookup
from schemashim.core.values import ABSENT, same

from .copies import Copy
from .errors import Unrepresentable
from .facts import Fact, present
from .fields import UnknownKeys
from .judge import Data, Judge


@dataclass(frozen=True)
class DeprecatedField:
    path: str
    use: str | None = None
    removed_in: str | None = None
    varies: bool = False
    """It lies in a union, a map or a recursion, so the schema must tell where it is."""


class Version(Judge[Data]):
    def __init__(
        self,
        contract: str,
        name: str,
        package: str,
        model: str,
        *,
        marker: Any = ABSENT,
        marker_path: str = "",
        facts: dict[str, Fact] | None = None,
        copies: tuple[Copy, ...] = (),
        deprecated_fields: tuple[DeprecatedField, ...] = (),
        deprecated: date | bool = False,
        sunset: date | None = None,
        retired: bool = False,
    ) -> None:
        super().__init__(f"{contract} version {name}", package, copies=copies, retired=retired)
        self.name = name
        self._model = model
        self.marker = marker
        self._marker_path = marker_path
        self.facts = facts or {}
        self.deprecated_fields = deprecated_fields
        self.deprecated = deprecated
        self.sunset = sunset

    @cached_property
    def build(self) -> Callable[[Any], Any]:
        """The function from valid data to the version's model."""
        model = getattr(import_module(f"{self._package}.models"), self._model)
        build: Callable[[Any], Any] = model.__blueprint__.build
        return build

    def _fault_in_json(self, data: Any) -> Fault | None:
        """Another version's payload has many faults, of which the marker explains the rest."""
        fault = super()._fault_in_json(data)
        found = lookup(data, self._marker_path) if fault and self._marker_path else ABSENT
        if type(found) not in (str, int) or same(found, self.marker):
            return fault
        if self.marker is ABSENT:
            return fault if fault and fault.path else Fault("expected no marker", self._marker_path)
        return Fault(f"expected the marker {json.dumps(self.marker)}", self._marker_path)

    def with_valid_originals(self, data: Any) -> Any:
        """A copy's schema may be looser than its original's, on which an adapter relies."""
        restored = self.with_originals(data)
        if restored is not data and (fault := self._fault(restored)):
            detail = f"a lone copy does not fit in the place of its original: {fault.expected}"
            raise Unrepresentable(detail, fault.path)
        return restored

    def with_copies(self, data: Any, unknown_keys: UnknownKeys = "reject") -> Any:
        """The data with each copy made from its original."""
        for copy in self.copies:
            data = copy.write(data, unknown_keys)
        return data

    def read_facts(self, data: Any) -> dict[str, Any]:
        """The facts that are present in valid data."""
        data = self.with_originals(data)
        return present({name: fact.read(data) for name, fact in self.facts.items()})
