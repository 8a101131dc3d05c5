"""What becomes of one operation's messages between a caller's version and the application's."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

from ...api import Api, ApiAdapter
from ...convert.numbers import EXACT_RESULTS
from ...descent import in_part
from ...errors import ContractError
from ...judge import Judge
from ...paths import Place, join, split
from ...validation import all_of
from ...values import Object, same
from ...version import Version
from .declared import Declared
from .parameters import Parameter, Parameters
from .renaming import renamed
from .routing import method_of, parameter_order


class Form:
    """One message in one version."""

    def __init__(self, api: Api, version: str, name: str) -> None:
        self.version: Version[Any] = api.versions[version]
        self.name = name
        self.http = api.message(version, name)
        self.body_key = "request" if name.count(" ") == 1 else "body"
        self.limits_path = not all(map(_is_any_text, self.http.path.values()))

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


def _is_any_text(schema: Any) -> bool:
    keywords = schema.keys() - {"title", "description"} if isinstance(schema, dict) else None
    return keywords == {"type"} and schema["type"] == "string"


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
            self._hops.append(replace(own, function=own.function and in_part("body", own.function)))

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
        before = EXACT_RESULTS.set(True)
        try:
            for index, hop in enumerate(self._hops):
                try:
                    if hop.function:
                        arguments = hop.arguments(params) if hop.params else {}
                        message = hop.function(message, True, **arguments)
                except ContractError as error:
                    self.tell_caller(error, index)
                    raise
        finally:
            EXACT_RESULTS.reset(before)
        return message

    def tell_caller(self, error: ContractError, index: int) -> None:
        error.path = join(self.for_caller(place_of(error), index))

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


class Answer(NamedTuple):
    """What becomes of the application's response of one status."""

    status: int
    passage: Passage | None = None
    """None where it passes as it is."""
    check: Form | None = None
    """The caller's message for the status, where the adapters aim at another, such as `default`."""


class Plan:
    """One operation of a caller's version."""

    def __init__(self, api: Api, operation: str, version: str, source: str) -> None:
        self._api = api
        self.request = Passage(api, api.hops(version, source), operation)
        self.is_gone = not self.request.arrives
        self.operation = self.request.target.name
        """As the application's version names it."""
        self.order = [*range(operation.count("{"))]
        """For each path parameter of the application, its position in the caller's path."""
        for old, new in pairwise(self.request.forms):
            self.order = [self.order[index] for index in parameter_order(old.name, new.name)]

        names = {} if self.is_gone else api.responses(source, self.operation)
        down = api.hops(source, version)
        self._responses = {status: Passage(api, down, name) for status, name in names.items()}
        self._promised = api.responses(version, operation)
        self.answer = cache(self._answer)
        listed = {int(key.replace("XX", "99")) for key in {*names, *self._promised} - {"default"}}
        changed = {status for status in listed if self.answer(status) != Answer(status)}
        has_default = "default" in names and self._responses["default"].is_changed
        is_success_listed = any(key.startswith("2") for key in names)
        self.changes_successes = any(status // 100 == 2 for status in changed) or (
            has_default and not is_success_listed
        )
        self.is_changed = self.request.is_changed or has_default or bool(changed)
        self.reads_responses = self.request.converts or has_default or bool(changed)
        """Even with no change to them, since an error may name the fields of the request."""
        self.is_patch = "PATCH" in (method_of(operation), method_of(self.operation))
        self.media_types = {
            kind: own[0]
            for one in self._responses.values()
            for kind in one.target.http.media_types
            if (own := one.source.http.media_types) and kind not in own
        }
        """The application's, for each of the caller's that it does not have."""

    def _answer(self, status: int) -> Answer:
        passage = self._responses.get(status_key(self._responses, str(status)))
        if passage is None or status == 206:  # Only a body that does not change is sent in parts.
            return Answer(status)
        last = passage.target.name.rpartition(" ")[2]
        status = int(last) if last.isdecimal() else status
        name = self._promised.get(status_key(self._promised, str(status)))
        if name and not (passage.arrives and passage.target.name == name):
            return Answer(status, passage, Form(self._api, self.request.source.version.name, name))
        return Answer(status, passage if passage.is_changed else None)


def status_key(responses: Mapping[str, object], status: str) -> str:
    return next((key for key in (status, f"{status[0]}XX") if key in responses), "default")
