"""A request that no document has, and that the application may yet take for a changed operation.

Nothing says how to adapt it, so data may not cross. Files and errors may.
"""

from ...errors import ContractError
from ...media_types import codec_of
from .. import bodies
from ..exchange import Forward, Head, Relay, Request, Response
from ..headers import PLAIN, HeaderEdit, body_format
from ..readers import NoBody
from .call import PlainCall
from .callers import Callers
from .parts import Part, urlencoded_pairs
from .plans import OperationPlan
from .problems import UnknownOperation


def near_miss(callers: Callers, request: Request, path: str) -> "NearMiss | None":
    if callers.service.api.is_skipped(f"{request.method} {path}"):
        return None
    paths = dict.fromkeys([path, request.root + path])
    near = (callers.plan(one.name) for own in paths for one in callers.router.near(own))
    plans = [plan for plan in near if plan and plan.is_changed and not plan.is_gone]
    return NearMiss(callers, request, path, plans) if plans else None


class NearMiss(PlainCall):
    def __init__(
        self, callers: Callers, request: Request, path: str, plans: list[OperationPlan]
    ) -> None:
        super().__init__(callers, request, path)
        self._plans = [one for one in plans if one.operation.method == request.method] or plans
        self._is_unlisted_method = callers.router.find_any(path) is not None
        content_type = request.header("content-type")
        codec = codec_of(content_type)
        if codec and codec.is_form:  # It may be a file.
            may_send_data = any(plan.reads_body for plan in self._plans)
        else:
            may_send_data = bool(codec or not content_type)
        if may_send_data and request.method not in ("GET", "HEAD", "OPTIONS"):
            self.reader = NoBody(self._error())

    def refuse(self, error: ContractError) -> Response:
        return self.refusal(405 if self._is_unlisted_method else 404, error, [])

    def forward(self) -> Forward:
        query = {"query": Part("query", {}, urlencoded_pairs(self.request.query)).values}
        if any(any(plan.request.changed(query)) for plan in self._plans):
            raise self._error()
        return Forward(path=self._path, headers=HeaderEdit(PLAIN))

    def relay(self, head: Head) -> Relay:
        content_type, _ = body_format(head.headers)
        if head.status >= 300 or head.status == 204 or self.request.method == "HEAD":
            return super().relay(head)
        refused = bodies.Replaced(lambda: self.failure(head, self._error()))
        if codec_of(content_type):
            return refused
        return super().relay(head) if content_type else bodies.Sniffed(refused, lambda: Relay(head))

    def _error(self) -> UnknownOperation:
        operation = self._plans[0].operation
        mend = f'add "{self.request.method} {self._path:.200}" to `api.skip` in the contract'
        if "{" in operation.path and not self._is_unlisted_method:
            mend = f"give its parameter `x-multi-segment: true` in the document, or else {mend}"
        cause = f"no document has this, and {operation.name} differs between the versions"
        return UnknownOperation(f"{cause}; to serve it, {mend}")
