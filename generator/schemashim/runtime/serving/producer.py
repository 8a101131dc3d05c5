"""Chooses the version to serve, adapts the payload to it, and adds deprecation warnings."""

import logging
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, Literal, NotRequired, TypedDict

from ..contract import Contract
from ..decoding import TEXT, decode_exact, encode
from ..errors import ContractError
from ..semver import newest_matching
from ..values import Object, same
from ..version import Version
from .deprecations import deprecation_warnings
from .pins import PinSource, UnusablePins, pinned_version
from .usage import Usage

_LOG = logging.getLogger(__name__)


class Meta(TypedDict):
    schema_version: str
    tool_version: NotRequired[str]


class Envelope(TypedDict):
    ok: Literal[True]
    meta: Meta
    data: Any
    warnings: list[Object]


class Producer:
    def __init__(self, contract: Contract, *, envelope: bool, by_date: bool = False) -> None:
        """With `by_date`, if the versions are dates, any date gets the newest version up to it."""
        self._by_date = by_date and all(map(_is_date, contract.versions))
        self.contract = contract
        self.envelope = envelope
        self._default = contract.default_version or next(iter(contract.supported), "")
        self._pins: PinSource = None
        self._on_usage: Callable[[Usage], None] | None = None
        self.is_recording = False

    def configure(
        self, *, pins: PinSource = None, on_usage: Callable[[Usage], None] | None = None
    ) -> None:
        """Set the pins (versions by consumer, or a file) and the callback. Each call sets both."""
        self._pins, self._on_usage = pins, on_usage
        self.is_recording = on_usage is not None

    def negotiate(
        self, requested: str | None, consumer: str | None = None, source: str | None = None
    ) -> Version[Any]:
        """The version asked for, else the consumer's pin, else the default."""
        try:
            version = self.resolve(requested, consumer)
            if source is not None:
                self.contract.route(self.contract.version(source).name, version.name)
        except ContractError as error:
            self.record_refusal(source, requested, consumer, error)
            raise
        return version

    def record_refusal(
        self, source: str | None, requested: str | None, consumer: str | None, error: ContractError
    ) -> None:
        name = requested and self._resolved(requested)
        served = name if isinstance(name, str) and name in self.contract.versions else None
        self.record(source, served, consumer, error.code, facts_kept=False)

    def resolve(self, requested: str | None, consumer: str | None = None) -> Version[Any]:
        """Like `negotiate`, but without checking the route or recording usage."""
        if requested is None and consumer is not None:
            requested = self._pin(consumer)
        return self.contract.version(
            self._default if requested is None else self._resolved(requested)
        )

    def _pin(self, consumer: str) -> str | None:
        pin = pinned_version(self._pins, self.contract.name, consumer)
        if pin is not None and self._resolved(pin) not in self.contract.supported:
            raise UnusablePins(
                f"this consumer is pinned to {pin}, which is not a supported version"
            )
        return pin

    def _resolved(self, requested: str) -> str:
        contract = self.contract
        if not isinstance(requested, str) or requested in contract.versions:
            return requested
        if self._by_date and _is_date(requested):
            return max((name for name in contract.versions if name <= requested), default=requested)
        live = newest_matching(requested, contract.supported)
        return live or newest_matching(requested, contract.versions) or requested

    def serve(
        self,
        payload: Any,
        source: str,
        version: Version[Any],
        tool_version: str | None = None,
        consumer: str | None = None,
        params: Mapping[str, Any] | None = None,
        *,
        exact: bool = False,
    ) -> Any:
        """The response in a negotiated version: an envelope, or the bare data without one.

        With `exact`, a number that a float would change is a `Decimal`.
        """
        contract = self.contract
        try:
            if exact and isinstance(payload, TEXT):
                produced = contract.version(source)
                original = produced.require_decoded(decode_exact(payload, unique_keys=False))
            else:
                produced, original = contract.read(payload, source)
            convert = contract.convert_exact if exact else contract.convert
            # Recording usage needs the original, so it must not be edited then.
            in_place = isinstance(payload, TEXT) and not self._on_usage
            data = convert(original, source, version.name, params or {}, in_place)
        except ContractError as error:
            self.record(source, version.name, consumer, error.code, facts_kept=False)
            raise
        if self._on_usage:
            kept = self._keeps_facts(produced, original, version, data, params or {})
            self.record(source, version.name, consumer, "ok", facts_kept=kept)
        if not self.envelope:
            return data
        meta: Meta = {"schema_version": version.name}
        if tool_version is not None:
            meta["tool_version"] = tool_version
        return {
            "ok": True,
            "meta": meta,
            "data": data,
            "warnings": [*deprecation_warnings(version, data)],
        }

    def serve_json(
        self,
        payload: Any,
        source: str,
        version: Version[Any],
        tool_version: str | None,
        consumer: str | None,
        params: Mapping[str, Any],
    ) -> bytes:
        """As `serve`, but as JSON text, in which each number has its exact value."""
        return encode(
            self.serve(payload, source, version, tool_version, consumer, params, exact=True)
        )

    def _keeps_facts(
        self,
        produced: Version[Any],
        original: Any,
        served: Version[Any],
        data: Any,
        params: Mapping[str, Any],
    ) -> bool:
        """Whether each fact of both versions is the same, as served or once converted back."""
        facts = {k: v for k, v in produced.read_facts(original).items() if k in served.facts}
        arrived = served.read_facts(data)
        changed = {
            name for name in facts if name not in arrived or not same(facts[name], arrived[name])
        }
        if not changed:
            return True
        try:
            back = produced.read_facts(
                self.contract.convert_exact(data, served.name, produced.name, params)
            )
        except ContractError:
            return False
        return all(
            name in arrived and name in back and same(facts[name], back[name]) for name in changed
        )

    def record(
        self,
        produced: str | None,
        served: str | None,
        consumer: str | None,
        outcome: str,
        *,
        facts_kept: bool | None,
    ) -> None:
        if self._on_usage:
            try:
                self._on_usage(
                    Usage(self.contract.name, produced, served, consumer, outcome, facts_kept)
                )
            except Exception:  # noqa: BLE001 - It is the user's code.
                _LOG.exception("The usage callback failed; the response is not affected.")

    def response_schema(self, version: Version[Any]) -> Object:
        """The JSON Schema of what `serve` returns for the version."""
        if not self.envelope:
            return version.schema
        data = dict(version.schema)
        document = {key: data.pop(key) for key in ("$schema", "$defs") if key in data}
        meta = {"schema_version": {"const": version.name}, "tool_version": {"type": "string"}}
        properties = {
            "ok": {"const": True},
            "meta": {"type": "object", "properties": meta, "required": ["schema_version"]},
            "data": data,
            "warnings": {"type": "array", "items": {"type": "object", "required": ["code"]}},
        }
        return document | {"type": "object", "properties": properties, "required": [*properties]}

    def failure(self, error: ContractError) -> Object:
        """The body of a response that reports an error."""
        details = {"code": error.code, "message": str(error), "supported": self.contract.supported}
        return {"ok": False, "error": details}


def _is_date(name: str) -> bool:
    try:
        return date.fromisoformat(name).isoformat() == name
    except ValueError:
        return False
