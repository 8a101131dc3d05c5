"""One version of a contract."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from importlib import import_module
from typing import Any, Literal

from .copies import Copy
from .decoding import TEXT
from .descriptions import DeprecatedField
from .documents import document
from .errors import Unrepresentable, UnsupportedVersion
from .facts import Fact, present
from .faults import Fault
from .judge import Data, Judge
from .paths import lookup
from .validation import all_of
from .values import ABSENT, Object, same


@dataclass(eq=False, repr=False)
class Version(Judge[Data]):
    contract: str
    package: str
    name: str
    identifier: str
    markers: Object = field(default_factory=dict)
    optional_markers: tuple[str, ...] = ()
    facts: dict[str, Fact] = field(default_factory=dict)
    copies: tuple[Copy, ...] = ()
    deprecated_fields: tuple[DeprecatedField, ...] = ()
    deprecated: date | bool = False
    sunset: date | None = None
    retired: bool = False
    type: str = ""
    """In an API, the name of the type that this object validates."""

    def __post_init__(self) -> None:
        super().__init__(f"{self.contract} version {self.name}", self._document, self.retired)
        self._types: dict[str, Version[Any]] = {self.type: self}

    def _document(self, reader: str = "") -> Object:
        whole = document(f"{self.package}.schemas", f"{self.identifier} {reader}".strip())
        if self.type:
            roots = (part.get("properties", {}) for part in whole.get("allOf", [whole]))
            joined = all_of(whole, [root[self.type] for root in roots if self.type in root])
            own = joined["allOf"][0] if len(joined["allOf"]) == 1 else joined
            return {"$schema": whole["$schema"], **own, "$defs": joined["$defs"]}
        return whole

    def of_type(self, name: str) -> "Version[Any]":
        """Return this version, narrowed to one type of its API."""
        if name not in self._types:
            facts = {key: fact for key, fact in self.facts.items() if fact.type == name}
            identity = self.contract, self.package, self.name, self.identifier
            self._types[name] = Version(*identity, facts=facts, retired=self.retired, type=name)
        return self._types[name]

    def reader(self, extra_keys: str = "") -> Judge[Any]:
        """Return a consumer's validator, which still works after the version is retired."""
        judge: Judge[Any] = Judge(self.title, partial(self._document, extra_keys))
        judge.copies = self.copies
        return judge

    @cached_property
    def build(self) -> Callable[[Any, bool], Any]:
        """Makes the version's model of valid data, given whether it may edit that data."""
        models = import_module(f"{self.package}.{self.identifier}.models").MODELS
        if self.type not in models:
            raise UnsupportedVersion(f"{self.type} is a message, and only components have models")
        build: Callable[[Any, bool], Any] = models[self.type].__blueprint__.build
        return build

    def parse(self, payload: Any) -> Any:
        return self.build(self.check(payload), isinstance(payload, TEXT))

    def _explained(self, data: Any) -> Fault:
        """Explain a fault. A wrong marker comes first, since it is the cause of the others."""
        fault = super()._explained(data)
        for path, marker in self.markers.items():
            if type(found := lookup(data, path)) in (str, int) and not same(found, marker):
                if marker is not ABSENT:
                    return Fault(f"expected the marker {json.dumps(marker)}", path)
                if not fault.path:
                    return Fault("expected no marker", path)
        return fault

    def with_valid_originals(self, data: Any) -> Any:
        """Like `with_originals`, but validate the result: a copy's schema may be looser."""
        restored = self.with_originals(data)
        if restored is not data and not self._is_valid(restored):
            fault = self._explained(restored)
            detail = f"a lone copy does not fit in the place of its original: {fault.expected}"
            raise Unrepresentable(detail, fault.path)
        return restored

    def with_copies(
        self, data: Any, unknown_keys: Literal["reject", "drop", "adopt"] = "reject"
    ) -> Any:
        """The data with each copy made from its original."""
        for copy in self.copies:
            data = copy.write(data, unknown_keys)
        return data

    def read_facts(self, data: Any) -> dict[str, Any]:
        """The facts that are present in valid data."""
        data = self.with_originals(data)
        return present({name: fact.read(data) for name, fact in self.facts.items()})
