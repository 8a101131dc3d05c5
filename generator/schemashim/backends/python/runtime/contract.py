"""A contract's versions and the adapters between them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from itertools import pairwise
from types import NoneType
from typing import Any

from schemashim.core.paths import lookup
from schemashim.core.routes import shortest_routes
from schemashim.core.values import ABSENT, identity

from .convert.numbers import EXACT_RESULTS
from .decoding import TEXT, decode_exact, decode_noting_decimals, encode
from .errors import InvalidJson, MissingParameter, UnsupportedVersion
from .inputs import as_json
from .judge import Checked
from .version import Version

_SCALARS = (str, int, float, Decimal, NoneType)


@dataclass(frozen=True)
class Adapter:
    source: str
    target: str
    function: Callable[..., Any]
    params: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    """The paths that it moves, drops, converts or would take for a field of its own."""

    def arguments(self, params: Mapping[str, Any]) -> dict[str, Any]:
        if missing := [name for name in self.params if name not in params]:
            route = f"from version {self.source} to {self.target}"
            raise MissingParameter(f"going {route} needs the parameter {missing[0]}")
        return {name: _argument(params[name]) for name in self.params}


def _argument(value: Any) -> Any:
    """What is not JSON is left for the target to reject, at the place where it lands."""
    try:
        return as_json(value) if isinstance(value, Enum | dict | list) else value
    except InvalidJson:
        return value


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
        self.params = {name for adapter in adapters for name in adapter.params}
        self.version_field = version_field
        self.default_version = default_version
        self.supported = [version.name for version in versions if not version.retired]
        self._by_marker = {identity(version.marker): version for version in versions}
        self._routes: dict[tuple[str, str], list[Adapter]] = {}

    def version(self, name: object) -> Version[Any]:
        """The version of this name, unless it is unknown or retired."""
        version = self.versions.get(name) if isinstance(name, str) else None
        if version is None:
            hint = "" if isinstance(name, str) else ", since names are text"
            raise self.unsupported(f"{self.name} has no version {name!r:.40}{hint}")
        if version.retired:
            raise self.unsupported(f"{version.title} is retired")
        return version

    def unsupported(self, detail: str, path: str = "") -> UnsupportedVersion:
        return UnsupportedVersion(f"{detail}; supported: {', '.join(self.supported)}", path)

    def read(self, payload: Any, source: str | None = None) -> tuple[Version[Any], Any]:
        """The payload's version, by `source` or else by its marker, and its valid data."""
        if isinstance(payload, TEXT):
            data, has_decimals = decode_noting_decimals(payload)
            version = self.identify(data, source)
            return version, version.check_decoded(data, has_decimals)
        try:
            version = self.identify(payload, source)
        except UnsupportedVersion:  # The marker may be in a model, or be an `Enum` member.
            version = self.identify(as_json(payload), source)
        return version, version.check_data(payload)

    def identify(self, data: Any, source: str | None = None) -> Version[Any]:
        if source is not None:
            return self.version(source)
        if self.version_field is None:
            raise self.unsupported(f"{self.name} payloads carry no version, so give the source")
        marker = lookup(data, self.version_field)
        if marker is ABSENT:
            whole = "" if isinstance(data, dict) else ", since the payload is not one object"
            raise self.unsupported(f"the version marker is missing{whole}", self.version_field)
        if isinstance(marker, _SCALARS) and (found := self._by_marker.get(identity(marker))):
            return self.version(found.name) if found.retired else found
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
        valid = Checked(data)
        for adapter in self._routes.get((source, target)) or self.route(source, target):
            if adapter.params:
                valid.data = adapter.function(valid, **adapter.arguments(params))
            else:
                valid.data = adapter.function(valid)
        return valid.data

    def convert_exact(self, data: Any, source: str, target: str, params: Mapping[str, Any]) -> Any:
        """As `convert`, for a result that goes to `encode`, and so need not fit floats."""
        before = EXACT_RESULTS.set(True)
        try:
            return self.convert(data, source, target, params)
        finally:
            EXACT_RESULTS.reset(before)

    def adapt(self, payload: Any, to: str, source: str | None, params: Mapping[str, Any]) -> Any:
        target = self._target(to, params)
        version, data = self.read(payload, source)
        return self.convert(data, version.name, target, params)

    def adapt_json(
        self,
        payload: Any,
        to: str,
        source: str | None,
        params: Mapping[str, Any],
        *,
        unique_keys: bool = True,
    ) -> bytes:
        """As `adapt`, but to JSON text, in which each number has its exact value."""
        target = self._target(to, params)
        if isinstance(payload, TEXT):
            data = decode_exact(payload, unique_keys=unique_keys)
            version = self.identify(data, source)
            version.require_decoded(data)
        else:
            version, data = self.read(payload, source)
        return encode(self.convert_exact(data, version.name, target, params))

    def _target(self, to: str, params: Mapping[str, Any]) -> str:
        if params and (unknown := sorted(params.keys() - self.params)):
            raise TypeError(f"{self.name} has no parameter {unknown[0]}")
        return self.version(to).name
