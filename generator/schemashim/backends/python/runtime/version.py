"""One version of a contract."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from importlib import import_module
from typing import Any, Literal

from schemashim.core.errors import Unrepresentable, UnsupportedVersion
from schemashim.core.faults import Fault
from schemashim.core.paths import lookup
from schemashim.core.validation import all_of
from schemashim.core.values import ABSENT, Object, same

from .copies import Copy
from .documents import document
from .facts import Fact, present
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
        package: str,
        name: str,
        identifier: str,
        *,
        markers: Object | None = None,
        optional_markers: tuple[str, ...] = (),
        facts: dict[str, Fact] | None = None,
        copies: tuple[Copy, ...] = (),
        deprecated_fields: tuple[DeprecatedField, ...] = (),
        deprecated: date | bool = False,
        sunset: date | None = None,
        retired: bool = False,
    ) -> None:
        super().__init__(
            f"{contract} version {name}", self._document, copies=copies, retired=retired
        )
        self.name = name
        self.type = ""
        """In an API, the one type that it stands for."""
        self.markers = markers or {}
        self.optional_markers = optional_markers
        self.facts = facts or {}
        self.deprecated_fields = deprecated_fields
        self.deprecated = deprecated
        self.sunset = sunset
        self._package = package
        self.identifier = identifier
        self._types: dict[str, Version[Any]] = {"": self}

    def _document(self, reader: str = "") -> Object:
        whole = document(f"{self._package}.schemas", f"{self.identifier} {reader}".strip())
        if not self.type:
            return whole
        roots = (part.get("properties", {}) for part in whole.get("allOf", [whole]))
        joined = all_of(whole, [root[self.type] for root in roots if self.type in root])
        return {
            "$schema": whole["$schema"],
            **(joined["allOf"][0] if len(joined["allOf"]) == 1 else joined),
            "$defs": joined["$defs"],
        }

    @property
    def openapi(self) -> Object:
        return document(f"{self._package}.documents", self.identifier)

    def of_type(self, name: str) -> "Version[Any]":
        """The version as the judge of one type of its API."""
        if name not in self._types:
            facts = {key: fact for key, fact in self.facts.items() if fact.type == name}
            own: Version[Any] = Version(
                "", self._package, self.name, self.identifier, facts=facts, retired=self.retired
            )
            own.title, own.type = self.title, name
            self._types[name] = own
        return self._types[name]

    def reader(self, extra_keys: str = "") -> Judge[Any]:
        """A consumer's judge. It goes on reading the version after the producer has retired it."""
        return Judge(self.title, partial(self._document, extra_keys), copies=self.copies)

    @cached_property
    def build(self) -> Callable[[Any], Any]:
        """The function from valid data to the version's model."""
        models = import_module(f"{self._package}.{self.identifier}.models").MODELS
        if self.type not in models:
            raise UnsupportedVersion(f"{self.type} is a message, and only components have models")
        build: Callable[[Any], Any] = models[self.type].__blueprint__.build
        return build

    def _fault_in_json(self, data: Any) -> Fault | None:
        """Another version's payload has many faults, of which the marker explains the rest."""
        fault = super()._fault_in_json(data)
        for path, marker in self.markers.items() if fault else ():
            found = lookup(data, path)
            if (
                type(found) in (str, int)
                and not same(found, marker)
                and (marker is not ABSENT or not (fault and fault.path))
            ):
                return Fault(
                    "expected no marker"
                    if marker is ABSENT
                    else f"expected the marker {json.dumps(marker)}",
                    path,
                )
        return fault

    def with_valid_originals(self, data: Any) -> Any:
        """A copy's schema may be looser than its original's, on which an adapter relies."""
        restored = self.with_originals(data)
        if restored is not data and (fault := self._fault(restored)):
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
