"""One version of a contract."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from importlib import import_module
from typing import Any, Literal

from schemashim.core.descriptions import DeprecatedField
from schemashim.core.errors import Unrepresentable, UnsupportedVersion
from schemashim.core.faults import Fault
from schemashim.core.paths import lookup
from schemashim.core.validation import all_of
from schemashim.core.values import ABSENT, Object, same

from .copies import Copy
from .documents import document
from .facts import Fact, present
from .judge import Data, Judge


@dataclass(eq=False, repr=False)
class Version(Judge[Data]):
    contract: str
    package: str
    name: str
    identifier: str
    markers: Object = field(default_factory=dict)
    optional_markers: tuple[str, ...] = ()  # needs: optional_markers=
    facts: dict[str, Fact] = field(default_factory=dict)
    copies: tuple[Copy, ...] = ()  # needs: copies=
    deprecated_fields: tuple[DeprecatedField, ...] = ()  # needs: Producer(
    deprecated: date | bool = False  # needs: deprecated= Producer(
    sunset: date | None = None  # needs: sunset= Producer(
    retired: bool = False
    type: str = ""
    """In an API, the one type that it stands for."""

    def __post_init__(self) -> None:
        super().__init__(f"{self.contract} version {self.name}", self._document, self.retired)
        self._types: dict[str, Version[Any]] = {self.type: self}  # needs: Api(

    def _document(self, reader: str = "") -> Object:
        whole = document(f"{self.package}.schemas", f"{self.identifier} {reader}".strip())
        if self.type:  # needs: Api(
            roots = (part.get("properties", {}) for part in whole.get("allOf", [whole]))
            joined = all_of(whole, [root[self.type] for root in roots if self.type in root])
            own = joined["allOf"][0] if len(joined["allOf"]) == 1 else joined
            return {"$schema": whole["$schema"], **own, "$defs": joined["$defs"]}
        return whole

    def of_type(self, name: str) -> "Version[Any]":  # needs: Api(
        """The version as the judge of one type of its API."""
        if name not in self._types:
            facts = {key: fact for key, fact in self.facts.items() if fact.type == name}
            identity = self.contract, self.package, self.name, self.identifier
            self._types[name] = Version(*identity, facts=facts, retired=self.retired, type=name)
        return self._types[name]

    def reader(self, extra_keys: str = "") -> Judge[Any]:
        """A consumer's judge. It goes on reading the version after the producer has retired it."""
        judge: Judge[Any] = Judge(self.title, partial(self._document, extra_keys))
        judge.copies = self.copies  # needs: copies=
        return judge

    @cached_property
    def build(self) -> Callable[[Any], Any]:
        """The function from valid data to the version's model."""
        models = import_module(f"{self.package}.{self.identifier}.models").MODELS
        if self.type not in models:  # needs: Api(
            raise UnsupportedVersion(f"{self.type} is a message, and only components have models")
        build: Callable[[Any], Any] = models[self.type].__blueprint__.build
        return build

    def _explained(self, data: Any) -> Fault:
        """Another version's payload has many faults, of which the marker explains the rest."""
        fault = super()._explained(data)
        for path, marker in self.markers.items():
            if type(found := lookup(data, path)) in (str, int) and not same(found, marker):
                if marker is not ABSENT:
                    return Fault(f"expected the marker {json.dumps(marker)}", path)
                if not fault.path:
                    return Fault("expected no marker", path)
        return fault

    def with_valid_originals(self, data: Any) -> Any:  # needs: copies=
        """A copy's schema may be looser than its original's, on which an adapter relies."""
        restored = self.with_originals(data)
        if restored is not data and not self._is_valid(restored):
            fault = self._explained(restored)
            detail = f"a lone copy does not fit in the place of its original: {fault.expected}"
            raise Unrepresentable(detail, fault.path)
        return restored

    def with_copies(
        self, data: Any, unknown_keys: Literal["reject", "drop", "adopt"] = "reject"
    ) -> Any:  # needs: copies=
        """The data with each copy made from its original."""
        for copy in self.copies:
            data = copy.write(data, unknown_keys)
        return data

    def read_facts(self, data: Any) -> dict[str, Any]:
        """The facts that are present in valid data."""
        data = self.with_originals(data)  # needs: copies=
        return present({name: fact.read(data) for name, fact in self.facts.items()})
