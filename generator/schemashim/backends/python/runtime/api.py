"""A whole API: its versions, and one contract for each of its types."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import Any

from schemashim.core.errors import UnsupportedVersion
from schemashim.core.values import Object

from .contract import Adapter, Contract
from .version import Version


@dataclass(frozen=True)
class ApiAdapter(Adapter):
    module: str = ""
    unchanged: tuple[str, ...] = ()
    """The types that pass as they are, under their own names."""
    moves: tuple[tuple[str, str], ...] = ()
    """The source and target of each move, from the object that holds both."""
    type_params: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def types(self) -> dict[str, tuple[str, Callable[..., Any] | None]]:
        """For each type of the source, its name in the target and its function, if it needs one."""
        changed = import_module(self.module).TYPES
        return {name: (name, None) for name in self.unchanged} | changed  # type: ignore[no-any-return]


class Api(Contract):
    def __init__(
        self,
        name: str,
        versions: list[Version[Any]],
        adapters: list[ApiAdapter],
        default_version: str | None = None,
    ) -> None:
        super().__init__(name, versions, [*adapters], default_version=default_version)
        self._hops = adapters
        self._types: dict[tuple[str, str], Contract] = {}

    def openapi(self, version: str) -> Object:
        return self.version(version).openapi

    def of_type(self, name: str, version: str) -> Contract:
        """The contract of a component or a message, by its name in one version."""
        if (name, version) not in self._types:
            own = self.versions.get(version) or self.version(version)
            if name not in own.schema["properties"]:
                raise UnsupportedVersion(f"{own.title} has no type {name!r:.80}")
            self._types[name, version] = self._followed(name, version)
        return self._types[name, version]

    def _followed(self, name: str, start: str) -> Contract:
        names, adapters = {start: name}, []
        waiting = [start]
        for version in waiting:  # The list grows.
            for hop in self._hops:
                if hop.source == version and names[version] in hop.types:
                    target, function = hop.types[names[version]]
                    waiting += [hop.target] * (hop.target not in names)
                    if names.setdefault(hop.target, target) == target:
                        params = hop.type_params.get(names[version], ())
                        adapters.append(replace(hop, function=function, params=params))
        versions = [one.of_type(names[key]) for key, one in self.versions.items() if key in names]
        contract = Contract(f"{name} of {self.name}", versions, [*adapters])
        contract.params = self.params
        return contract
