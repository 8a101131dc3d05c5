"""What is decided once for an operation's requests of one content type."""

from collections.abc import Callable
from functools import lru_cache, partial

from ...media_types import Codec, codec_of
from ..headers import HeaderEdit
from ..readers import BodyReader, NoBody, UnsupportedMediaType
from .callers import Callers
from .plans import OperationPlan, documented_type, is_opaque, is_relabelled


class RequestPlan:
    def __init__(self, callers: Callers, operation: OperationPlan, content_type: str) -> None:
        self.operation = operation
        message = operation.operation.request
        kind = documented_type(message, content_type)
        self.body = message.bodies[kind] if kind else None
        """As the caller's document describes it, if it does."""
        self.route = operation.requests[kind] if kind else operation.request
        self.is_json_patch = self.body is not None and self.body.codec is Codec.JSON_PATCH
        self.urls = self.body.urls if self.body and callers.has_other_urls else None
        """The body's type in `UrlFields`, if its links are to be rewritten."""
        changes_body = "request" in self.route.parts
        passes = not kind and bool(message.bodies) and is_opaque(message, content_type)
        self.writes_body = operation.drops_body or (changes_body and not passes)

        self.new_reader: Callable[[], BodyReader] | None = None
        """None where the body is left for the application to read."""
        limit, multipart = callers.service.max_request_bytes, callers.service.multipart
        if not kind:
            if message.bodies and operation.reads_body and not passes:
                self.new_reader = partial(_refusing, ", ".join([*message.bodies, *message.opaque]))
        elif changes_body or self.urls or self.is_json_patch:
            if codec_of(content_type) is not Codec.MULTIPART:
                self.new_reader = partial(BodyReader, limit)
            elif multipart:
                self.new_reader = partial(multipart, limit, content_type)
                self.writes_body = True  # The reader keeps only the form's parts.
            elif changes_body:
                self.new_reader = partial(_refusing, kind)

        self.headers = HeaderEdit(operation.asks_for)
        if kind and is_relabelled(kind, self.route.key.media_type):
            self.headers |= {"content-type": self.route.key.media_type}


def _refusing(expected: str) -> BodyReader:
    return NoBody(UnsupportedMediaType(f"expected a body of the type {expected}"))


request_plan = lru_cache(1024)(RequestPlan)
"""Bounded, since callers choose the content type."""
