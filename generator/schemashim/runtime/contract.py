"""A contract's versions and the adapters between them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from .decoding import decode
from .errors import MissingParameter, UnsupportedVersion
from .judge import Checked
from .paths import lookup
from .routes import shortest_routes
from .values import ABSENT, same
from .version import Version


@dataclass(frozen=True)
class Adapter:
    source: str
    target: str
    function: Callable[..., Any]
    params: tuple[str, ...] = ()

    def apply(self, data: Any, params: Mapping[str, Any]) -> Any:
        """Convert data that is known to be valid."""
        if not self.params:
            return self.function(Checked((data,)))
        if missing := [name for name in self.params if name not in params]:
            raise MissingParameter(
                f"going from version {self.source} to {self.target} needs the parameter {missing[0]}"
            )
        return self.function(Checked((data,)), **{name: params[name] for name in self.params})


class Contract:
    def __init__(
        self,
        name: str,
        versions: list[Version[Any]],
        adapters: list[Adapter],
        version_field: str | None = None,
        default_version: str | None = None,
    ) -> None:
        self.name = name
        self.versions = {version.name: version for version in versions}
        self.adapters = {(adapter.source, adapter.target): adapter for adapter in adapters}
        self.version_field = version_field
        self.default_version = default_version
        self.supported = [version.name for version in versions if not version.retired]
        self._routes: dict[tuple[str, str], list[Adapter]] = {}

    def version(self, name: object) -> Version[Any]:
        """The version of this name, unless it is unknown or retired."""
        version = self.versions.get(name) if isinstance(name, str) else None
        if version is None:
            raise self.unsupported(f"{self.name} has no version {name!r:.40}")
        if version.retired:
            raise self.unsupported(f"{version.title} is retired")
        return version

    def unsupported(self, detail: str, path: str = "") -> UnsupportedVersion:
        return UnsupportedVersion(f"{detail}; supported: {', '.join(self.supported)}", path)

    def read(self, payload: Any, source: str | None = None) -> tuple[Version[Any], Any]:
        """The payload's version, by `source` or else by its marker, and its valid data."""
        data = decode(payload) if isinstance(payload, str | bytes | bytearray) else payload
        version = self.identify(data, source)
        return version, version.check_data(data)

    def identify(self, data: Any, source: str | None = None) -> Version[Any]:
        if source is not None:
            return self.version(source)
        if self.version_field is None:
            raise self.unsupported(f"{self.name} payloads carry no version, so give the source")
        marker = lookup(data, self.version_field)
        if marker is ABSENT:
            raise self.unsupported("the version marker is missing", self.version_field)
        for version in self.versions.values():
            if version.marker == marker and same(version.marker, marker):
                return self.version(version.name)
        raise self.unsupported(f"this marks no version of {self.name}", self.version_field)

    def route(self, source: str, target: str) -> list[Adapter]:
        if (source, target) not in self._routes:
            ways = shortest_routes(self.adapters, source).get(target)
            if not ways:
                raise UnsupportedVersion(
                    f"no declared mappings lead from {self.name} version {source} to {target}"
                )
            self._routes[source, target] = [self.adapters[hop] for hop in pairwise(ways[0])]
        return self._routes[source, target]

    def convert(self, data: Any, source: str, target: str, params: Mapping[str, Any]) -> Any:
        """Take data that is known to be valid along the shortest route."""
        for adapter in self.route(source, target):
            data = adapter.apply(data, params)
        return data

    def adapt(self, payload: Any, to: str, source: str | None, params: Mapping[str, Any]) -> Any:
        target = self.version(to)
        version, data = self.read(payload, source)
        return self.convert(data, version.name, target.name, params)
