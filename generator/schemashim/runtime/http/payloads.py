"""The core for a payload contract, whose payloads are the successful responses at some paths."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, Literal, TypeAlias, get_args
from urllib.parse import parse_qsl

from ..decoding import decode_exact, encode
from ..errors import ContractError, InvalidJson, Unrepresentable, UnsupportedVersion
from ..media_types import Codec, codec_of, essence
from ..serving.producer import Producer
from ..version import Version
from .adapting import Adapting, Reply, ReplyPlan, handling_of
from .bodies import Event, as_utf_8, joined_records, split_records
from .conditions import READS, conditions, suffix_for, with_tag_suffix
from .exchange import Exchange, Forward, Head, Relay, Request, Response, consumer_of, error_response
from .headers import (
    WHOLE_AND_PLAIN,
    HeaderEdit,
    Headers,
    body_format,
    encoded,
    listed,
    version_stamp,
)
from .patches import patched_parts
from .readers import MAX_REQUEST_BYTES, BodyReader, require_plain_utf_8
from .request_bodies import changed_field, count_scalars
from .templates import path_pattern
from .versions import version_key

RequestBodies: TypeAlias = Literal["reject", "adapt", "pass"]

_VARY = "Schema-Version, Schema-Consumer"
_ASKS_FOR = HeaderEdit(WHOLE_AND_PLAIN)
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
        self.marks = cache(self._marks)

    def _marks(self, version: Version[Any]) -> tuple[HeaderEdit, str]:
        """The stamp of a version's responses, and the suffix that it gives their entity tags."""
        suffix = "" if version.name == self.source else suffix_for(version.name)
        if self.producer.envelope:  # An envelope shows the tool's version too.
            suffix = suffix_for("+".join(filter(None, [version.name, self.tool_version])))
        return with_tag_suffix(version_stamp(version, "Schema-Version", [_VARY]), suffix), suffix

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
            return error_response(status, self.producer.failure(error), encoded([("vary", _VARY)]))
        request.state[version_key(self.producer.contract.name)] = version.name
        return _PayloadExchange(self, request, version, consumer, requested == version.name)

    def _requested(self, request: Request) -> str | None:
        asked = {name.strip() for name in request.header("schema-version").split(",")} - {""}
        if request.query:
            asked.update(name for key, name in parse_qsl(request.query) if key == "schema_version")
        if len(asked) > 1:
            raise self.producer.contract.unsupported("the request asks for several versions")
        return next(iter(asked), None)


class _PayloadExchange(Adapting):
    def __init__(
        self,
        core: PayloadCore,
        request: Request,
        version: Version[Any],
        consumer: str | None,
        names_version: bool,
    ) -> None:
        self._core = core
        self.request = request
        self._version = version
        self._consumer = consumer
        self._names_version = names_version
        self._stamp, self._suffix = core.marks(version)
        self._media_type = essence(request.header("content-type"))
        self._codec = codec_of(self._media_type)
        if version.name != core.source and core.request_bodies != "pass" and self._may_have_json():
            self.reader = BodyReader(core.max_request_bytes)

    def _may_have_json(self) -> bool:
        if self.request.method in READS and not self._media_type:
            return False
        unread = (None, Codec.MULTIPART, Codec.EVENTS)
        return self._media_type in _MAY_BE_JSON or self._codec not in unread

    def forward(self) -> Forward:
        request, headers = self.request, _ASKS_FOR
        if request.is_conditional:
            headers |= conditions(request, self._suffix, names_version=self._names_version)
        adapted = self._for_application(self.reader.body) if self.reader else None
        return Forward(headers=headers, body=adapted)

    def _for_application(self, body: bytes) -> bytes | None:
        """The body in the application's version, or None if it can go as it is."""
        if not body:
            return None
        header, is_lines = self.request.header, self._codec is Codec.LINES
        require_plain_utf_8(header("content-type"), header("content-encoding"))
        try:
            records = [*map(decode_exact, split_records(body) if is_lines else [body])]
        except InvalidJson:
            if self._media_type in _MAY_BE_JSON and not body.lstrip().startswith(b"{"):
                return None
            raise
        if self._codec is Codec.JSON_PATCH:
            self._require_unchanged(patched_parts(records[0]))
        elif self._core.request_bodies == "reject":
            self._require_unchanged(records)
        elif self.request.method != "PATCH" or self._changed_field(records) is not None:
            texts = [encode(self._converted(record)) for record in records]
            return joined_records(texts, self._media_type) if is_lines else texts[0]
        return None

    def _converted(self, data: Any) -> Any:
        core = self._core
        self._version.require_decoded(data)
        result = core.producer.contract.convert_exact(
            data, self._version.name, core.source, core.params
        )
        if self.request.method == "PATCH" and count_scalars(result) > count_scalars(data):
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

    def refusal(self, status: int, error: ContractError, headers: Headers, **more: Any) -> Response:
        failure = self._core.producer.failure(error)
        failure["error"] |= more
        return error_response(status, failure, headers or self._stamp.applied([]))

    def versioned(self, head: Head) -> Head:
        return Head(head.status, self._stamp.applied(head.headers))

    def relay(self, head: Head) -> Relay:
        plan = _reply_plan(self._stamp, head.status, body_format(head.headers)[0])
        if head.status in (204, 205, 304):
            return Relay(Head(head.status, plan.for_new_body.applied(head.headers)))
        return _PayloadReply(self, head, plan).relay()

    def served(self, text: bytes) -> bytes:
        core = self._core
        return core.producer.serve_json(
            text, core.source, self._version, core.tool_version, self._consumer, core.params
        )

    def is_payload(self, value: Any) -> bool:
        """Whether it is valid, or has a field that the caller would misread."""
        core, contract = self._core, self._core.producer.contract
        with suppress(ContractError):
            contract.version(core.source).require_decoded(value)
            return True
        changed = changed_field(contract, value, core.source, self._version.name, core.params)
        return changed is not None


@lru_cache(256)
def _reply_plan(stamp: HeaderEdit, status: int, content_type: str) -> ReplyPlan:
    codec = codec_of(content_type)
    has_json = not codec.is_form if codec else not content_type
    is_payload = has_json and 200 <= status < 300
    return ReplyPlan(status, handling_of(codec) if is_payload else "unread", content_type, stamp)


class _PayloadReply(Reply):
    _exchange: _PayloadExchange

    def unread_headers(self) -> Headers:
        return self._head.headers

    def stream_headers(self) -> Headers:
        return self._plan.for_new_body.applied(self._head.headers)

    def adapt_whole(self, body: bytes) -> Response:
        plan = self._plan
        served = self._exchange.served(as_utf_8(body, plan.charset)) if body.strip() else b""
        length = len(served) if served or self._exchange.request.method != "HEAD" else None
        return Response(plan.status, plan.for_new_body.applied(self._head.headers, length), served)

    def adapt_record(self, text: bytes) -> bytes:
        return self._exchange.served(text)

    def adapt_event(self, event: Event) -> Event:
        if self._is_other_event(event):
            return event
        return event | {"data": self._exchange.served(event["data"].encode()).decode()}

    def _is_other_event(self, event: Event) -> bool:
        """Streams also hold text such as `[DONE]`, and named events such as `ping`."""
        try:
            value = decode_exact(event["data"])
        except InvalidJson:
            return "{" not in event["data"]
        return event.get("event", "") not in ("", "message") and not self._exchange.is_payload(
            value
        )
