"""What is decided once for an operation's responses of one status and content type."""

from functools import lru_cache

from ...media_types import Codec, codec_of
from ..adapting import Handling, ReplyPlan, handling_of
from ..conditions import with_tag_suffix
from .callers import Callers
from .plans import OperationPlan
from .routes import MessageRoute

_OF_A_BAD_REQUEST = (400, 422)
_WITHOUT_LENGTH = (204, 304)


class ApiReplyPlan(ReplyPlan):
    def __init__(
        self,
        callers: Callers,
        operation: OperationPlan,
        request: MessageRoute,
        status: int,
        content_type: str,
        is_compressed: bool,
    ) -> None:
        own_status, self.route, self.body, relabel = operation.response(status, content_type)
        self.states_length = own_status not in _WITHOUT_LENGTH
        self.is_compressed = is_compressed
        self.changes_body = self.route is not None and "body" in self.route.parts
        self.changes_headers = self.route is not None and "header" in self.route.parts
        self.urls = self.body.urls if self.body and callers.has_other_urls else None
        """The body's type in `UrlFields`, if its links are to be rewritten."""
        may_name_fields = status in _OF_A_BAD_REQUEST and request.converts
        self.request = request if may_name_fields else None
        """The request's route, if the response may name its fields."""
        self.keeps_facts = None if self.route and self.route.converts else True
        handling = "unread" if status == 304 else self._handling(codec_of(content_type))
        stamp = with_tag_suffix(callers.stamp, operation.tag_suffix)
        super().__init__(own_status, handling, content_type, stamp, relabel)

    def _handling(self, codec: Codec | None) -> Handling:
        route, body = self.route, self.body
        if body is None or not (self.changes_body or self.urls):
            gets_body = (
                route and self.changes_body and route.target.bodies and not route.source.bodies
            )
            is_error_list = self.request and codec and codec.is_json
            return "whole" if gets_body or is_error_list else "unread"
        if body.codec.is_stream and not (codec and codec.is_stream):
            return "whole" if codec and codec.is_json else handling_of(body.codec)
        if codec and (codec.is_form or codec.is_stream != body.codec.is_stream):
            return "refused" if self.changes_body else "unread"
        # A compressed body will not be decoded, and must not pass for some other text.
        return "whole" if self.is_compressed else handling_of(codec)


reply_plan = lru_cache(4096)(ApiReplyPlan)
"""Bounded, since an application may echo a content type that its caller chose."""
