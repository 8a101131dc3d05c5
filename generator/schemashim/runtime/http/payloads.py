"""The core for a payload contract, whose payloads are the successful responses at some paths."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Literal, TypeAlias, get_args
from urllib.parse import parse_qsl

from ..decoding import decode_exact, encode
from ..errors import ContractError, InvalidJson, Unrepresentable, UnsupportedVersion
from ..serving.producer import Producer
from ..version import Version
from . import bodies
from .conditions import READS, conditions, suffix_for, with_tag_suffix
from .exchange import (
    MAX_REQUEST_BYTES,
    Exchange,
    Forward,
    Head,
    Relay,
    Request,
    RequestTooLarge,
    Response,
    consumer_of,
    error_response,
)
from .headers import (
    OF_THE_BYTES,
    OF_THE_SUCCESS,
    WHOLE_AND_PLAIN,
    in_utf_8,
    listed,
    media_type,
    merged,
    value_of,
    version_headers,
    without,
)
from .request_bodies import changed_field, count_scalars, patched_parts
from .templates import path_pattern
from .versions import version_key

RequestBodies: TypeAlias = Literal["reject", "adapt", "pass"]

_VARY = [("vary", "Schema-Version, Schema-Consumer")]
# What curl and fetch send by default, and many applications read as JSON all the same.
_MAY_BE_JSON = ("", "text/plain", "application/x-www-form-urlencoded")


class ChangedField(ContractError):
    """A request has a field that the application would misread."""

    code = "changed_field"


class PayloadCore:
    """Adapts the successful responses at `paths`, which come in version `source`."""

    def __init__(
        self,
        producer: Producer,
        /,
        *,
        paths: Iterable[str],
        source: str,
        methods: Iterable[str] = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"),
        request_bodies: RequestBodies = "reject",
        max_request_bytes: int = MAX_REQUEST_BYTES,
        tool_version: str | None = None,
        **params: Any,
    ) -> None:
        if request_bodies not in get_args(RequestBodies):
            raise ValueError(f"request_bodies is reject, adapt or pass, not {request_bodies!r}")
        self._paths = re.compile("|".join(map(path_pattern, listed(paths))))
        self._methods = {method.upper() for method in listed(methods)}
        if "GET" in self._methods:
            self._methods.add("HEAD")
        self.producer = producer
        self.source = producer.contract.version(source).name
        self.request_bodies = request_bodies
        self.max_request_bytes = max_request_bytes
        self.tool_version = tool_version
        self.params = params

    def decide(self, request: Request) -> Response | Exchange | None:
        fits = self._paths.fullmatch
        is_ours = fits(request.path) or (request.root and fits(request.root + request.path))
        if not is_ours or request.method not in self._methods:
            return None
        consumer = consumer_of(request)
        try:
            requested = self._requested(request)
            version = self.producer.negotiate(requested, consumer, self.source)
        except ContractError as error:
            status = 400 if isinstance(error, UnsupportedVersion) else 500
            return error_response(status, self.producer.failure(error), _VARY)
        request.state[version_key(self.producer.contract.name)] = version.name
        return _PayloadExchange(self, request, version, consumer, requested == version.name)

    def _requested(self, request: Request) -> str | None:
        asked = {name.strip() for name in request.header("schema-version").split(",")} - {""}
        if request.query:
            asked.update(name for key, name in parse_qsl(request.query) if key == "schema_version")
        if len(asked) > 1:
            raise self.producer.contract.unsupported("the request asks for several versions")
        return next(iter(asked), None)


class _PayloadExchange(Exchange):
    def __init__(
        self,
        core: PayloadCore,
        request: Request,
        version: Version[Any],
        consumer: str | None,
        names_version: bool,
    ) -> None:
        self._core = core
        self._request = request
        self._version = version
        self._consumer = consumer
        self._names_version = names_version
        self._headers = [*version_headers(version, "Schema-Version"), *_VARY]
        self._suffix = "" if version.name == core.source else suffix_for(version.name)
        if core.producer.envelope:  # An envelope shows the tool's version too.
            self._suffix = suffix_for("+".join(filter(None, [version.name, core.tool_version])))
        self._media_type = media_type(request.header("content-type"))
        if version.name != core.source and core.request_bodies != "pass" and self._may_have_json():
            self.body_limit = core.max_request_bytes

    def _may_have_json(self) -> bool:
        request, kind = self._request, self._media_type
        if request.method in READS and not kind:
            return False
        return kind in _MAY_BE_JSON or bool(
            bodies.JSON.fullmatch(kind) or bodies.JSON_LINES.fullmatch(kind)
        )

    def too_large(self) -> Response:
        return self._refusal(413, RequestTooLarge(f"expected at most {self.body_limit} bytes"))

    def forward(self, body: bytes | None) -> Forward | Response:
        headers = conditions(self._request, self._suffix, names_version=self._names_version)
        headers |= WHOLE_AND_PLAIN
        if body and self._request.header("content-encoding").lower() not in ("", "identity"):
            return self._refusal(415, InvalidJson("expected a body that is not compressed"))
        try:
            adapted = self._for_application(body) if body else None
        except ContractError as error:
            return self._refusal(400 if isinstance(error, InvalidJson) else 422, error)
        if adapted is not None:
            headers |= dict.fromkeys(OF_THE_BYTES)
            headers["content-type"] = in_utf_8(self._request.header("content-type")) or None
        return Forward(headers=headers, body=adapted)

    def _for_application(self, body: bytes) -> bytes | None:
        """The body in the application's version, or None if it can go as it is."""
        is_lines = bodies.JSON_LINES.fullmatch(self._media_type)
        try:
            text = bodies.as_utf_8(body, self._request.header("content-type"))
            texts = filter(bytes.strip, text.split(b"\n")) if is_lines else [text]
            records = [*map(decode_exact, texts)]
        except InvalidJson:
            if self._media_type in _MAY_BE_JSON and not body.lstrip().startswith(b"{"):
                return None
            raise
        if self._media_type == "application/json-patch+json":
            self._require_unchanged(patched_parts(records[0]))
        elif self._core.request_bodies == "reject":
            self._require_unchanged(records)
        elif self._request.method != "PATCH" or self._changed_field(records) is not None:
            ending = b"\n" if is_lines else b""
            return b"".join(encode(self._converted(record)) + ending for record in records)
        return None

    def _converted(self, data: Any) -> Any:
        core = self._core
        self._version.require_decoded(data)
        result = core.producer.contract.convert_exact(
            data, self._version.name, core.source, core.params
        )
        if self._request.method == "PATCH" and count_scalars(result) > count_scalars(data):
            raise Unrepresentable(f"in version {core.source} this would set other fields too")
        return result

    def _changed_field(self, records: Iterable[Any]) -> str | None:
        core, caller = self._core, self._version.name
        paths = (
            changed_field(core.producer.contract, record, caller, core.source, core.params)
            for record in records
        )
        return next((path for path in paths if path is not None), None)

    def _require_unchanged(self, records: Iterable[Any]) -> None:
        if (path := self._changed_field(records)) is not None:
            detail = f"this differs in version {self._core.source}, in which requests are read"
            raise ChangedField(detail, path)

    def _refusal(self, status: int, error: ContractError) -> Response:
        return error_response(status, self._core.producer.failure(error), self._headers)

    def relay(self, head: Head) -> Relay:
        if head.status in (204, 205, 304):
            return Relay(self._versioned(head))
        if not 200 <= head.status < 300:
            return Relay(head)
        content_type = value_of(head.headers, "content-type")
        kind, whole = media_type(content_type), bodies.Whole(partial(self._whole, head))
        if not kind:
            return bodies.Sniffed(whole, partial(Relay, head))
        if bodies.JSON.fullmatch(kind):
            return whole
        if kind == bodies.EVENT_STREAM:
            return bodies.Events(self._versioned(head), self._event)
        if kind == bodies.JSON_SEQUENCE or bodies.JSON_LINES.fullmatch(kind):
            record = partial(self._record, content_type)
            return bodies.Records(self._versioned(head), record, b"\n")
        return Relay(head)

    def _versioned(self, head: Head, length: int | None = None) -> Head:
        headers = with_tag_suffix(without(head.headers, OF_THE_BYTES), self._suffix)
        headers = [(k, in_utf_8(v) if k == "content-type" else v) for k, v in headers]
        if length is not None:
            headers.append(("content-length", str(length)))
        return Head(head.status, merged(headers, self._headers))

    def _served(self, text: bytes) -> bytes:
        core = self._core
        return core.producer.serve_json(
            text, core.source, self._version, core.tool_version, self._consumer, core.params
        )

    def _whole(self, head: Head, body: bytes) -> Response:
        if not body.strip():
            length = None if self._request.method == "HEAD" else 0
            return Response(self._versioned(head, length), b"")
        try:
            served = self._served(bodies.as_utf_8(body, value_of(head.headers, "content-type")))
        except ContractError as error:
            failure = self._core.producer.failure(error)
            if self._request.method not in READS:
                failure["error"]["carried_out"] = True
            headers = merged(without(head.headers, OF_THE_SUCCESS), self._headers)
            return error_response(
                406 if isinstance(error, Unrepresentable) else 500, failure, headers
            )
        return Response(self._versioned(head, len(served)), served)

    def _record(self, content_type: str, line: bytes) -> bytes:
        """The status has been sent, so an error takes the record's place."""
        text = line.lstrip(bodies.RECORD_SEPARATOR)
        start = line[: len(line) - len(text)]
        try:
            return start + self._served(bodies.as_utf_8(text, content_type))
        except ContractError as error:
            return start + encode(self._core.producer.failure(error))

    def _event(self, name: bytes, data: bytes) -> tuple[bytes, bytes]:
        if self._is_other_event(name, data):
            return name, data
        try:
            return name, self._served(data)
        except ContractError as error:
            return b"error", encode(self._core.producer.failure(error))

    def _is_other_event(self, name: bytes, data: bytes) -> bool:
        """Streams also hold text such as `[DONE]`, and named events such as `ping`."""
        try:
            value = decode_exact(data)
        except InvalidJson:
            return b"{" not in data
        if name in (b"", b"message"):
            return False
        core, contract = self._core, self._core.producer.contract
        with suppress(ContractError):
            contract.version(core.source).require_decoded(value)
            return False
        return changed_field(contract, value, core.source, self._version.name, core.params) is None
