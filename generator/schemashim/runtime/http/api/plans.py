"""What is decided once for one operation of a caller's version."""

from collections.abc import Mapping
from typing import NamedTuple

from ...media_types import Codec, codec_of, essence, normalized, parameters
from ..conditions import suffix_for
from ..headers import PLAIN, WHOLE_AND_PLAIN
from .routes import MessageRoute, TrafficHop
from .routing import may_overlap
from .table import Body, Message, MessageKey, Operation, Table


class ResponseMatch(NamedTuple):
    """What the documents say of the application's responses of one status and content type."""

    status: int
    """As the caller gets it."""
    route: MessageRoute | None = None
    """None where they pass as they are."""
    body: Body | None = None
    """As the application's document describes it. None for a body that no rule can touch."""
    media_type: str | None = None
    """The caller's, if it is another."""


class OperationPlan:
    def __init__(
        self,
        version: str,
        operation: Operation,
        ours: Table,
        theirs: Table,
        up: list[TrafficHop],
        down: list[TrafficHop],
    ) -> None:
        """`version` and the table `ours` are the caller's, and `theirs` the application's."""
        self.operation = operation
        self.requests = _routes(operation.name, "", operation.request, up)
        """By media type."""
        self.request = next(iter(self.requests.values()))
        self.is_gone = operation.is_kept or self.request.last_version is not None
        target = None if self.is_gone else theirs.operations.get(self.request.key.operation)
        self.target = target or operation
        """The operation that the application serves."""
        self.responses = {
            status: _routes(self.target.name, status, message, down)
            for status, message in (target.responses if target else {}).items()
        }
        self.is_moved = self.target.name != operation.name
        self.changes_method = self.target.method != operation.method
        rivals = theirs.operations.keys() - {self.target.name}
        if not (self.is_moved or "path" in self.request.parts):
            rivals -= ours.operations.keys()
        self.may_be_hidden = any(may_overlap(self.target, theirs.operations[n]) for n in rivals)
        """Under `/orders/{id}`, an old caller could reach a later `/orders/export`."""
        self.takes_body = bool(operation.request.bodies)
        self.reads_body = any("request" in one.parts for one in self.requests.values())
        self.takes_json_patch = any(
            body.codec is Codec.JSON_PATCH for body in operation.request.bodies.values()
        )
        self.drops_body = bool(self.request.target.bodies) and not (
            operation.request.bodies or operation.request.opaque
        )
        """The caller's version ignores any body, and the application's would read it."""
        changed = {status for status in self.responses if self._changes(status)}
        changes_successes = self._described(200) in changed or any(
            status.startswith("2") for status in changed
        )
        self.tag_suffix = suffix_for(version) if changes_successes else ""
        self.changes_parameters = self.is_moved or any(
            route.parts - {"request"} for route in self.requests.values()
        )
        self.changes_requests = self.drops_body or any(
            route.parts or is_relabelled(kind, route.key.media_type)
            for kind, route in self.requests.items()
        )
        self.is_changed = self.changes_requests or bool(changed)
        messages = [operation.request, *self.target.responses.values()]
        self.has_urls = any(body.urls for one in messages for body in one.bodies.values())
        lists_range = "range" in operation.request.parameters.get("header", {})
        is_whole = changes_successes and not (lists_range or "206" in self.responses)
        self.asks_for: Mapping[str, str | None] = {}
        """The request's headers without which the answer might be bytes that cannot be adapted."""
        if changed or self.has_urls or self.request.converts:
            self.asks_for = WHOLE_AND_PLAIN if is_whole else PLAIN
        by_callers_type = {
            route.key.media_type: kind
            for routes in self.responses.values()
            for kind, route in routes.items()
            if route.key.media_type not in routes and is_relabelled(kind, route.key.media_type)
        }
        self.media_types = [*by_callers_type.items()]
        """Each of the caller's that the application does not have, with the application's."""

    def _changes(self, status: str) -> bool:
        return any(
            route.parts
            or _status(route.key, status) != status
            or is_relabelled(kind, route.key.media_type)
            for kind, route in self.responses[status].items()
        )

    def _described(self, status: int) -> str | None:
        """The key of the response that describes the status."""
        keys = [str(status), f"{status // 100}XX"]
        if status // 100 == 2:  # An application may well answer 201 where its document says 200.
            successes = sorted(key for key in self.responses if key.startswith("2"))
            keys += [key for key in successes if self.target.responses[key].bodies] + successes
        return next((key for key in [*keys, "default"] if key in self.responses), None)

    def response(self, status: int, content_type: str) -> ResponseMatch:
        if (key := self._described(status)) is None:
            return ResponseMatch(status)
        message, routes = self.target.responses[key], self.responses[key]
        kind = documented_type(message, content_type)
        if kind is None and not is_opaque(message, content_type):
            kind = message.first_type  # Whatever its label says, it may be that.
        route = routes.get(kind or "") or next(iter(routes.values()))
        own = int(_status(route.key, key)) if key == str(status) else status
        is_retyped = is_relabelled(kind or "", route.key.media_type)
        return ResponseMatch(
            own, route, message.bodies.get(kind or ""), route.key.media_type if is_retyped else None
        )


def documented_type(message: Message, content_type: str) -> str | None:
    """The media type of the body that the document describes for this content type."""
    name, given = essence(content_type), parameters(content_type).items()
    if (exact := normalized(content_type)) in message.bodies:
        return exact
    fitting = [
        kind
        for kind in message.bodies
        if essence(kind) == name and parameters(kind).items() <= given
    ]
    if fitting or is_opaque(message, content_type):
        return max(fitting, key=len, default=None)
    # Frameworks read any JSON as JSON, and either kind of form as a form.
    codec = codec_of(content_type) if name else Codec.JSON
    alike = {
        body.definition: kind
        for kind, body in reversed([*message.bodies.items()])
        if codec and _family(body.codec) == _family(codec)
    }
    return next(iter(alike.values())) if len(alike) == 1 else None


def is_opaque(message: Message, content_type: str) -> bool:
    """Whether the document lists this content type for a body that no rule can touch."""
    name = essence(content_type)
    ranges = () if codec_of(name) and message.bodies else ("*/*", f"{name.partition('/')[0]}/*")
    return any(essence(kind) in (name, *ranges) for kind in message.opaque)


def is_relabelled(before: str, after: str) -> bool:
    """Whether a body keeps its way of being written, and gets another media type."""
    one, other = codec_of(before), codec_of(after)
    is_alike = (
        one and other and not one.is_form and (one is other or (one.is_json and other.is_json))
    )
    return bool(is_alike) and before != after and "*" not in after


def _family(codec: Codec) -> object:
    return (
        "json"
        if codec.is_json
        else "form"
        if codec.is_form
        else "stream"
        if codec.is_stream
        else codec
    )


def _routes(
    operation: str, status: str, message: Message, hops: list[TrafficHop]
) -> dict[str, MessageRoute]:
    kinds = message.bodies or [""]
    return {
        kind: MessageRoute(MessageKey(operation, status, kind), message, hops) for kind in kinds
    }


def _status(arrived: MessageKey, status: str) -> str:
    """A rule may have given a status another number. A range or `default` has none."""
    return arrived.status if status.isdecimal() and arrived.status.isdecimal() else status
