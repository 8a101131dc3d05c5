"""A whole API: its versions, and one contract for each of its types."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, cast

from .contract import Adapter, Contract
from .documents import document
from .errors import UnsupportedVersion
from .values import Object
from .version import Version


@dataclass(frozen=True)
class ApiAdapter(Adapter):
    is_up: bool = False
    module: str = ""
    source_types: tuple[str, ...] = ()
    """The types that it can adapt, by their names in the source."""
    changed_types: tuple[str, ...] = ()
    """Those of them that it converts or renames."""
    type_params: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def unchanged(self) -> frozenset[str]:
        """The types that pass as they are, under their own names."""
        return frozenset(self.source_types).difference(self.changed_types)

    @cached_property
    def types(self) -> dict[str, tuple[str, Callable[..., Any] | None]]:
        """For each type of the source, its name in the target and its function, if it needs one."""
        changed = import_module(self.module).TYPES
        same = {name: (name, None) for name in self.source_types if name in self.unchanged}
        return same | changed  # type: ignore[no-any-return]

    def follow(self, name: str) -> str | None:
        """The type's name in the target. One that is unchanged loads no code."""
        return name if name in self.unchanged else self.types.get(name, (None,))[0]

    def for_type(self, name: str) -> "ApiAdapter":
        function = None if name in self.unchanged else self.types[name][1]
        return replace(self, function=function, params=self.type_params.get(name, ()))


class Api(Contract):
    def __init__(
        self,
        name: str,
        package: str,
        versions: list[Version[Any]],
        adapters: list[ApiAdapter],
        *,
        header: str,
        prefix: str | None = None,
        skip: tuple[str, ...] = (),
        default_version: str | None = None,
    ) -> None:
        super().__init__(name, versions, [*adapters], default_version=default_version)
        self.header = header
        self.prefix = prefix
        self.skip = skip
        self._package = package
        self._hops = adapters
        self._types: dict[tuple[str, str], Contract] = {}

    def openapi(self, version: str) -> Object:
        return document(f"{self._package}.documents", self.version(version).identifier)

    def hops(self, source: str, target: str) -> list[ApiAdapter]:
        return cast("list[ApiAdapter]", self.route(source, target))

    def table(self, version: str) -> Object:
        """The data of the version's `Table` of operations."""
        return document(f"{self._package}.operations", self.versions[version].identifier)

    def traffic(self, hop: Adapter) -> ModuleType:
        """The module with what the middleware does along one mapping."""
        source, target = (self.versions[name].identifier for name in (hop.source, hop.target))
        return import_module(f"{self._package}.traffic.{source}_to_{target}")

    def is_skipped(self, operation: str) -> bool:
        return any(fnmatchcase(operation, pattern) for pattern in self.skip)

    def of_type(self, name: str | type, version: str) -> Contract:
        """The contract of a component or a message, by its name or its model in one version."""
        name = name if isinstance(name, str) else self._name_of(name, version)
        if (name, version) not in self._types:
            own = self.versions.get(version) or self.version(version)
            if name not in own.schema["properties"]:
                raise UnsupportedVersion(f"{own.title} has no type {name!r:.80}")
            self._types[name, version] = self._followed(name, version)
        return self._types[name, version]

    def _name_of(self, model: type, version: str) -> str:
        own, models = self.version(version), getattr(import_module(model.__module__), "MODELS", {})
        for name in (name for name in models if models[name] is model):
            if own.of_type(name).build == models[name].__blueprint__.build:
                return str(name)
        raise UnsupportedVersion(f"{model!r:.80} is no model of {own.title}")

    def _followed(self, name: str, start: str) -> Contract:
        names, adapters = {start: name}, []
        waiting = [start]
        for version in waiting:  # The list grows.
            for hop in self._hops:
                if hop.source == version and (target := hop.follow(names[version])):
                    if hop.target not in names:
                        waiting.append(hop.target)
                    if names.setdefault(hop.target, target) == target:
                        adapters.append(hop.for_type(names[version]))
        versions = [one.of_type(names[key]) for key, one in self.versions.items() if key in names]
        contract = Contract(f"{name} of {self.name}", versions, [*adapters])
        contract.params = self.params
        return contract
