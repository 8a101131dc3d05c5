"""A contract's versions and the adapters between them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from itertools import pairwise, product, zip_longest
from types import NoneType
from typing import Any

from .convert.numbers import EXACT_RESULTS
from .decoding import TEXT, decode_exact, decode_noting_decimals, encode
from .errors import (
    ContractMismatch,
    InvalidJson,
    MissingParameter,
    NotOnePayload,
    Unrepresentable,
    UnsupportedVersion,
)
from .inputs import as_json, is_json
from .paths import lookup
from .routes import shortest_routes
from .splitting import only_payload
from .values import ABSENT, identity
from .version import Version

_SCALARS = (str, int, float, Decimal, NoneType, type(ABSENT))


@dataclass(frozen=True)
class Adapter:
    source: str
    target: str
    function: Callable[..., Any] | None = None
    """Called as `function(data, in_place)` with valid data. None if nothing changes."""
    params: tuple[str, ...] = ()
    in_place_after: tuple[str, ...] = ()
    """The source versions whose adapter has already copied everything that this one edits."""
    only_marks: tuple[str, ...] = ()
    """The paths of the marker, if to write it is all that the adapter does."""
    changed: tuple[str, ...] = ()
    """The paths that the adapter moves, drops or converts, or that clash with a new field."""
    layout: dict[str, Any] = field(default_factory=dict)
    """How the source's fields appear in the target. `restore` reads it."""

    def arguments(self, params: Mapping[str, Any]) -> dict[str, Any]:
        if missing := [name for name in self.params if name not in params]:
            route = f"from version {self.source} to {self.target}"
            raise MissingParameter(f"going {route} needs the parameter {missing[0]}")
        return {name: argument(params[name]) for name in self.params}


def argument(value: Any) -> Any:
    try:
        return value if type(value) is str else as_json(value)
    except InvalidJson as error:
        raise Unrepresentable(f"in a parameter, {error.detail}", final=True) from None


def _chained(route: list[Adapter]) -> Callable[[Any, Mapping[str, Any], bool], Any]:
    """Return one function that calls the adapters of a route in turn."""
    steps = []
    previous_source = None
    for adapter, following in zip_longest(route, route[1:]):
        if adapter.only_marks and following and following.only_marks == adapter.only_marks:
            previous_source = None  # Skip it, since the next adapter overwrites all that it writes.
            continue
        if adapter.function:
            gets_copy = previous_source in adapter.in_place_after
            steps.append((adapter, adapter.function, gets_copy))
        previous_source = adapter.source

    def convert(data: Any, params: Mapping[str, Any], in_place: bool) -> Any:
        try:
            for adapter, function, gets_copy in steps:
                if adapter.params:
                    data = function(data, in_place or gets_copy, **adapter.arguments(params))
                else:
                    data = function(data, in_place or gets_copy)
            return data
        except NotOnePayload as split:
            parts = split.payloads
        # Each part goes on alone, and a later mapping may omit all but one.
        rest = _chained(route[route.index(adapter) + 1 :])
        return only_payload([one for part in parts for one in all_of(rest, part, params, True)])

    return convert


def all_of(convert: Callable[..., Any], *arguments: Any) -> list[Any]:
    """Return each payload that a conversion gives."""
    try:
        return [convert(*arguments)]
    except NotOnePayload as split:
        return split.payloads


class Contract:
    stash: str | None = None
    """The path of the field in which `adapt` keeps what a version cannot hold."""

    def __init__(
        self,
        name: str,
        versions: list[Version[Any]],
        adapters: list[Adapter],
        version_fields: tuple[str, ...] = (),
        default_version: str | None = None,
    ) -> None:
        self.name = name
        self.versions = {version.name: version for version in versions}
        self.adapters = {(adapter.source, adapter.target): adapter for adapter in adapters}
        self.params = {name for adapter in adapters for name in adapter.params}
        self.version_fields = version_fields
        self.default_version = default_version
        self._live = {version.name: version for version in versions if not version.retired}
        self.supported = list(self._live)
        self._by_marker = self._markers()
        self._ways: dict[str, dict[str, Any]] = {name: {} for name in self._live}
        """A cache for `adapt`: the source version and the converter, by source and target name."""
        self.route = cache(self._route)
        self._converter = cache(lambda source, target: _chained(self.route(source, target)))

    def _markers(self) -> dict[Hashable, Version[Any] | None]:
        """Index the versions by marker. A marker that several versions share maps to None."""
        found: dict[Hashable, Version[Any] | None] = {}
        for version in self.versions.values():
            whole = [identity(version.markers.get(path, ABSENT)) for path in self.version_fields]
            forms = [tuple(whole)]
            forms += self._partial_forms(version, whole)
            for parts in forms:
                found[parts] = None if parts in found else version
        return found

    def _partial_forms(self, version: Version[Any], whole: list[Hashable]) -> list[Any]:
        """Return the forms of a marker that lack some optional parts, but not all parts."""
        pairs = zip(self.version_fields, whole, strict=True)
        choices = (
            {part, ABSENT} if path in version.optional_markers else {part} for path, part in pairs
        )
        return [*set(product(*choices)) - {tuple(whole), (ABSENT,) * len(whole)}]

    def of_type(self, name: str, version: str) -> "Contract":
        """Return the contract of one type. A payload contract has only one, so it is `self`."""
        return self

    def version(self, name: Any) -> Version[Any]:
        """Return the named version. Raise `UnsupportedVersion` if it is unknown or retired."""
        try:
            return self._live[name]
        except (KeyError, TypeError):
            pass
        if isinstance(name, str) and name in self.versions:
            raise self.unsupported(f"{self.versions[name].title} is retired")
        hint = "" if isinstance(name, str) else ", since names are text"
        raise self.unsupported(f"{self.name} has no version {name!r:.40}{hint}")

    def unsupported(self, detail: str, path: str = "") -> UnsupportedVersion:
        return UnsupportedVersion(f"{detail}; supported: {', '.join(self.supported)}", path)

    def read(self, payload: Any, source: str | None = None) -> tuple[Version[Any], Any]:
        """Return the payload's version and its validated data. `source` overrides the marker."""
        if type(payload) is not dict and isinstance(payload, TEXT):  # The first test is quicker.
            data, has_decimals = decode_noting_decimals(payload)
            version = self.identify(data, source)
            return version, version.check_decoded(data, has_decimals)
        try:
            version = self.identify(payload) if source is None else self.version(source)
        except UnsupportedVersion:  # The marker may be in a model, or be an `Enum` member.
            version = self.identify(as_json(payload), source)
        try:
            return version, version.check(payload)
        except ContractMismatch:  # A nested marker may be in a dataclass, and so look absent.
            if source is not None or (data := as_json(payload)) is payload:
                raise
        version = self.identify(data)
        return version, version.check_data(data)

    def parse(self, payload: Any, source: str | None) -> Any:
        """As `read`, but return the version's model."""
        version, data = self.read(payload, source)
        return version.build(data, isinstance(payload, TEXT))

    def read_exact(self, payload: Any, source: str | None) -> tuple[Version[Any], Any]:
        """As `read`, with a `Decimal` for each number of a text that a float would change."""
        if not isinstance(payload, TEXT):
            return self.read(payload, source)
        version = self.identify(data := decode_exact(payload), source)
        return version, version.require_decoded(data)

    def identify(self, data: Any, source: str | None = None) -> Version[Any]:
        if source is not None:
            return self.version(source)
        fields = self.version_fields
        if not fields:
            raise self.unsupported(f"{self.name} payloads carry no version, so give the source")
        parts: tuple[Hashable, ...] = ()
        for path in fields:
            part = lookup(data, path)
            parts += (identity(part) if isinstance(part, _SCALARS) else object(),)
        # A model is not JSON yet and may hide a marker, so it must not match an unmarked version.
        if (found := self._by_marker.get(parts)) and (isinstance(data, dict) or is_json(data)):
            return self.version(found.name) if found.retired else found
        if all(part is ABSENT for part in parts):
            whole = "" if isinstance(data, dict) else ", since the payload is not one object"
            raise self.unsupported(f"the version marker is missing{whole}", fields[0])
        raise self.unsupported(f"this marks no version of {self.name}", fields[0])

    def _route(self, source: str, target: str) -> list[Adapter]:
        if not (chains := shortest_routes(self.adapters, source).get(target)):
            ends = f"from {self.name} version {source} to {target}"
            raise UnsupportedVersion(f"no declared mappings lead {ends}")
        return [self.adapters[hop] for hop in pairwise(chains[0])]

    def convert(
        self, data: Any, source: str, target: str, params: Mapping[str, Any], in_place: bool = False
    ) -> Any:
        """Convert valid data along the shortest route. With `in_place`, the input may be edited."""
        return self._converter(source, target)(data, params, in_place)

    def convert_exact(
        self, data: Any, source: str, target: str, params: Mapping[str, Any], in_place: bool = False
    ) -> Any:
        """Like `convert`, but numbers stay exact as `Decimal`s, for a result that is encoded."""
        before = EXACT_RESULTS.set(True)
        try:
            return self.convert(data, source, target, params, in_place)
        finally:
            EXACT_RESULTS.reset(before)

    def convert_all(
        self, data: Any, source: str, target: str, params: Mapping[str, Any], in_place: bool = False
    ) -> list[Any]:
        """Like `convert_exact`, but return each payload that the data becomes."""
        return all_of(self.convert_exact, data, source, target, params, in_place)

    def adapt_all(
        self, payload: Any, to: str, source: str | None, params: Mapping[str, Any]
    ) -> list[Any]:
        return all_of(self.adapt, payload, to, source, params)

    def adapt(self, payload: Any, to: str, source: str | None, params: Mapping[str, Any]) -> Any:
        try:
            way: Any = source and not params and self._ways[source][to]
        except (KeyError, TypeError):
            way = None
        if way:
            data = way[0].check(payload)
        else:
            target = self.target(to, params)
            version, data = self.read(payload, source)
            ways = self._ways[version.name]
            if not (way := ways.get(target)):
                way = ways[target] = version, self._converter(version.name, target)
        return way[1](data, params, data is not payload and isinstance(payload, TEXT))

    def adapt_json(
        self, payload: Any, to: str, source: str | None, params: Mapping[str, Any]
    ) -> bytes:
        """As `adapt`, but to JSON text, in which each number has its exact value."""
        target = self.target(to, params)
        version, data = self.read_exact(payload, source)
        is_decoded = isinstance(payload, TEXT)
        return encode(self.convert_exact(data, version.name, target, params, is_decoded))

    def target(self, to: str, params: Mapping[str, Any]) -> str:
        if params and (unknown := sorted(params.keys() - self.params)):
            raise TypeError(f"{self.name} has no parameter {unknown[0]}")
        return self.version(to).name
