"""What becomes of one operation's messages between a caller's version and the application's."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from schemashim.core.errors import ContractError
from schemashim.core.paths import Place, join, split
from schemashim.core.validation import all_of
from schemashim.core.values import Object, same

from ...api import Api, ApiAdapter
from ...contract import Contract
from ...judge import Judge
from ...version import Version
from .declared import Declared
from .parameters import Parameter, Parameters
from .renaming import renamed
from .routing import parameter_order


class Form:
    """One message in one version."""

    def __init__(self, api: Api, version: str, name: str) -> None:
        self.version: Version[Any] = api.versions[version]
        self.name = name
        self.http = api.message(version, name)
        self.body_key = "request" if name.count(" ") == 1 else "body"

    @cached_property
    def judge(self) -> Version[Any]:
        return self.version.of_type(self.name)

    @cached_property
    def schema(self) -> Declared:
        return Declared.root(self.version.schema).field_at([self.name])

    @cached_property
    def body_judge(self) -> Judge[Any]:
        parts = [{"properties": {"body": self.schema.field_at(["body"]).schema}}]
        return Judge(self.version.title, partial(all_of, self.version.schema, parts))

    @cached_property
    def path_judge(self) -> Judge[Any]:
        parts = [{"properties": {"path": {"properties": self.http.path}}}]
        return Judge(self.version.title, partial(all_of, self.version.schema, parts))

    @cached_property
    def path(self) -> Parameters:
        schemas = Declared.root(self.path_judge.schema).field_at(["path"]).fields
        declared = {name: Parameter(name, "simple", False, one) for name, one in schemas.items()}
        return Parameters("path", declared)

    @cached_property
    def query(self) -> Parameters:
        return self._parameters("query", self.http.query)

    @cached_property
    def header(self) -> Parameters:
        return self._parameters("header", self.http.header)

    def _parameters(self, place: str, styles: Mapping[str, tuple[str, bool]]) -> Parameters:
        declared = {
            name: Parameter(name, *style, self.schema.field_at([place, name]))
            for name, style in styles.items()
        }
        return Parameters(place, declared)

    def is_written_as(self, other: "Form") -> bool:
        """Whether an unchanged value has the same bytes and media type in both."""
        ours, theirs = self.http, other.http
        styles = ((ours.query, theirs.query), (ours.header, theirs.header))
        return (not theirs.media_types or {*ours.media_types} <= {*theirs.media_types}) and all(
            b.get(name, style) == style for a, b in styles for name, style in a.items()
        )


class Passage:
    """One message along a route, as far as each version has it."""

    def __init__(self, api: Api, hops: list[ApiAdapter], name: str) -> None:
        self.forms = [Form(api, hops[0].source, name)]
        self._hops: list[ApiAdapter] = []
        for hop in hops:
            if (found := hop.follow(name)) is None:
                break
            self._hops.append(hop.for_type(name))
            name = found
            self.forms.append(Form(api, hop.target, name))
        self.source, self.target = self.forms[0], self.forms[-1]
        self.arrives = len(self._hops) == len(hops)
        if not self.arrives and name.count(" ") == 2:
            self._follow_body(hops[len(self._hops) :])
        self.converts = any(hop.function for hop in self._hops)
        self.is_changed = self.converts or not self.source.is_written_as(self.target)
        self._contract = Contract(api.name, [], [*self._hops])

    def _follow_body(self, hops: list[ApiAdapter]) -> None:
        """A status that older versions do not list may still hold a component that they have."""
        schema = self.target.version.schema
        definition = self.target.judge.schema["$ref"].removeprefix("#/$defs/")
        reference = schema["$defs"][definition]["properties"].get("body", {})
        reference = reference.get("$ref") if isinstance(reference, dict) else None
        names = (name for name, one in schema["properties"].items() if one["$ref"] == reference)
        name = next(names, None)
        for hop in hops:
            if name is None or (found := hop.follow(name)) is None:
                return
            own, name = hop.for_type(name), found
            self._hops.append(replace(own, function=own.function and partial(_body, own.function)))

    @cached_property
    def query(self) -> Parameters:
        return self._along_the_route("query")

    @cached_property
    def header(self) -> Parameters:
        return self._along_the_route("header")

    @cached_property
    def changes_headers(self) -> bool:
        ours, theirs = self.source, self.target
        schemas = (form.schema.field_at(["header"]).schema for form in (ours, theirs))
        return ours.http.header != theirs.http.header or not same(*schemas)

    def _along_the_route(self, place: str) -> Parameters:
        """A name that only another version declares is read too, or it would slip in unchecked."""
        own = (getattr(form, place).declared for form in reversed(self.forms))
        return Parameters(place, {name: one for some in own for name, one in some.items()})

    def convert(self, message: Object, params: Mapping[str, Any]) -> Object:
        """In place. A fault is told in the caller's names."""
        for index, hop in enumerate(self._hops):
            try:
                message = self._contract.convert_exact(
                    message, hop.source, hop.target, params, in_place=True
                )
            except ContractError as error:
                error.path = join(self.for_caller(place_of(error), index))
                raise
        return message

    def for_caller(self, place: Place, index: int) -> Place:
        """A place in `forms[index]`, by the names of the caller's version."""
        steps = [*zip(self._hops, self.forms, self.forms[1:], strict=False)]
        if self.source.body_key == "request":  # It came from the caller.
            for hop, source, target in reversed(steps[:index]):
                moves = [(split(b), split(a)) for a, b in hop.moves]
                place = renamed(place, moves, target.schema, source.schema)
        else:
            for hop, source, target in steps[index:]:
                moves = [(split(a), split(b)) for a, b in hop.moves]
                place = renamed(place, moves, source.schema, target.schema)
        return place


def place_of(error: ContractError) -> Place:
    steps = split(error.path) if error.path else ()
    return tuple(step if isinstance(step, str) else step.value for step in steps)


def _body(function: Callable[..., Any], message: Object, in_place: bool, **params: Any) -> Object:
    if "body" not in message:
        return message
    return message | {"body": function(message["body"], in_place, **params)}


class Plan:
    """One operation of a caller's version. It is gone if its request does not arrive."""

    def __init__(self, api: Api, operation: str, version: str, source: str) -> None:
        self._api = api
        self.request = Passage(api, api.hops(version, source), operation)
        self.operation = self.request.target.name
        """As the application's version names it."""
        self.order = [*range(operation.count("{"))]
        """For each path parameter of the application, its position in the caller's path."""
        for old, new in zip(self.request.forms, self.request.forms[1:], strict=False):
            self.order = [self.order[index] for index in parameter_order(old.name, new.name)]
        names = api.responses(source, self.operation) if self.request.arrives else {}
        down = api.hops(source, version)
        self._responses = {status: Passage(api, down, name) for status, name in names.items()}
        self._promised = api.responses(version, operation)
        self._checks: dict[int, Form | None] = {}
        self.changes_responses = any(map(self._is_changed, self._responses))
        self.is_changed = self.request.is_changed or self.changes_responses
        self.reads_responses = self.changes_responses or self.request.converts
        """An error may name the fields of the request."""
        kinds = (
            (p.target.http.media_types, p.source.http.media_types) for p in self._responses.values()
        )
        self._accepted = {
            kind: own[0] for old, own in kinds for kind in old if own and kind not in own
        }

    def accepted(self, accept: str) -> str | None:
        """The `Accept` header for the application, if its media types are not the caller's."""
        added = [own for kind, own in self._accepted.items() if kind in accept.lower()]
        return ", ".join([accept, *added]) if added else None

    def _is_changed(self, key: str) -> bool:
        passage = self._responses[key]
        hidden = (
            s for s in self._promised if s.isdecimal() and status_key(self._responses, s) == key
        )
        is_renumbered = key.isdecimal() and self.status(int(key)) != int(key)
        return passage.is_changed or is_renumbered or any(self.check(int(s)) for s in hidden)

    def response(self, status: int) -> Passage | None:
        """None where the application's document does not describe the status."""
        return self._responses.get(status_key(self._responses, str(status)))

    def status(self, status: int) -> int:
        """The status that the caller gets."""
        passage = self.response(status)
        last = passage.target.name.rpartition(" ")[2] if passage else ""
        return int(last) if last.isdecimal() else status

    def check(self, status: int) -> Form | None:
        """The caller's message for a status, where the adapters aim at another one."""
        if status not in self._checks:
            passage, own = self.response(status), None
            name = self._promised.get(status_key(self._promised, str(self.status(status))))
            if passage and name and not (passage.arrives and passage.target.name == name):
                own = Form(self._api, self.request.source.version.name, name)
            self._checks[status] = own
        return self._checks[status]


def status_key(responses: Mapping[str, object], status: str) -> str:
    return next((key for key in (status, f"{status[0]}XX") if key in responses), "default")
