"""The application behind the middleware, and what is worked out once for each version."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from ...api import Api
from ...renamings import Renamings
from ...serving.producer import Producer
from ..exchange import Request
from .plans import OperationPlan
from .problems import OnError
from .routes import MessageRoute, TrafficHop
from .routing import PathMatch, Router, counterpart_base
from .table import URL, Message, MessageKey, Operation, Table

if TYPE_CHECKING:
    from .request_body import NewFormReader


@dataclass
class Service:
    api: Api
    producer: Producer
    source: str
    """The application's version."""
    base_path: str | None
    max_request_bytes: int
    on_error: OnError | None
    params: Mapping[str, Any] | Callable[[Request], Mapping[str, Any]]
    multipart: "NewFormReader | None"

    def __post_init__(self) -> None:
        self.table = cache(self._table)
        self.router = cache(self._router)
        self.hops = cache(self._hops)
        self.plan = cache(self._plan)
        self.link_route = cache(self._link_route)
        self.resources = cache(self._resources)

    def params_for(self, route: MessageRoute, request: Request) -> Mapping[str, Any]:
        if not route.takes_params:
            return {}
        return self.params(request) if callable(self.params) else self.params

    def _table(self, version: str) -> Table:
        table = Table.read(self.api.table(version))
        if self.base_path is None:
            return table
        operations = {name: replace(one, base_paths=()) for name, one in table.operations.items()}
        return replace(table, operations=operations, base_paths=(self.base_path,))

    def _router(self, version: str) -> Router:
        table = self.table(version)
        # A skipped path that no document has must not be taken for a template that it fits.
        exact = (one.partition(" ") for one in self.api.skip if not {*"*?[{"}.intersection(one))
        hidden = [Operation(method, path, Message("")) for method, _, path in exact]
        return Router([*table.operations.values(), *hidden], table.base_paths)

    @cached_property
    def any_version(self) -> Router:
        tables = [*map(self.table, self.api.versions)]
        operations = (
            replace(one, base_paths=one.base_paths or table.base_paths)
            for table in tables
            for one in table.operations.values()
        )
        return Router(operations, ())

    def _hops(self, source: str, target: str) -> list[TrafficHop]:
        modules = [(hop, self.api.traffic(hop)) for hop in self.api.hops(source, target)]
        return [
            TrafficHop(
                one.STEPS, one.GONE, Renamings(one.FIELDS), hop.source, self.table(hop.target)
            )
            for hop, one in modules
        ]

    def _plan(self, version: str, name: str) -> OperationPlan | None:
        """None for an operation that is skipped."""
        if self.api.is_skipped(name):
            return None
        ours, theirs = self.table(version), self.table(self.source)
        up, down = self.hops(version, self.source), self.hops(self.source, version)
        return OperationPlan(version, ours.operations[name], ours, theirs, up, down)

    def _link_route(self, version: str, name: str) -> MessageRoute:
        """For the path and query of an operation of the application, down to a caller's version."""
        request = self.table(self.source).operations[name].request
        return MessageRoute(MessageKey(name, URL, ""), request, self.hops(self.source, version))

    def _resources(self, version: str, name: str) -> list[tuple[MessageRoute, str]]:
        """The changed messages that show what an operation patches, each with its body's key."""
        path = self.table(version).operations[name].path
        siblings = (one for one in self.table(version).operations.values() if one.path == path)
        found = []
        for plan in filter(None, (self.plan(version, one.name) for one in siblings)):
            successes = (routes for key, routes in plan.responses.items() if key.startswith("2"))
            found += [(route, "request") for route in plan.requests.values()]
            found += [(route, "body") for routes in successes for route in routes.values()]
        return [(route, key) for route, key in found if key in route.parts]

    def base(self, match: PathMatch, version: str, target: Operation, target_version: str) -> str:
        """The base path that another version has in place of the match's."""
        ours = self.router(version).base_paths(match.operation)
        theirs = self.router(target_version).base_paths(target)
        return match.base if ours == theirs else counterpart_base(match.base, ours, theirs)

    def own_base(self, match: PathMatch, version: str) -> str:
        """The application's base path, for a match in a caller's version."""
        plan = self.plan(version, match.operation.name)
        return self.base(match, version, plan.target if plan else match.operation, self.source)

    def has_other_urls(self, version: str) -> bool:
        """Whether any operation has another URL in this version than in the application's."""
        hops = self.hops(self.source, version)
        bases = [
            {table.base_paths, *(one.base_paths for one in table.operations.values())}
            for table in (self.table(version), self.table(self.source))
        ]
        return bases[0] != bases[1] or any(
            status == URL for hop in hops for _, status, _ in hop.steps
        )
