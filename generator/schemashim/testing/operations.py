"""Each operation of each version, called through the middleware with seeded valid messages."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import copy_context
from functools import cache, partial
from itertools import islice
from typing import Any
from unittest import SkipTest

from schemashim.runtime.api import Api
from schemashim.runtime.decoding import decode
from schemashim.runtime.errors import ContractError, UnsupportedVersion
from schemashim.runtime.fields import PATCHING
from schemashim.runtime.http.api.plans import Form, status_key
from schemashim.runtime.http.api.routing import Router, filled, method_of, parameter_names
from schemashim.runtime.validation import all_of
from schemashim.runtime.values import ABSENT, Object, same

from .sampler import Sampler
from .wire import Wire, exchange, read, written

_SAMPLES = 4
_ATTEMPTS = 16
_REJECTIONS = ("unrepresentable", "conflicting_fields")
_STATUSES = (*range(200, 204), 301, *range(400, 418), *range(500, 505))


class Operations:
    def __init__(self, api: Api, middleware: Callable[..., Any], params: Object) -> None:
        """`params` has the schema of each parameter of the rules."""
        self._api = api
        self._source = api.supported[-1]
        self._middleware = middleware
        self._form = cache(partial(Form, api))
        self._drawn = cache(_Drawn)
        self._router = cache(lambda version: Router(api.operations(version), ()))
        self._params = cache(lambda: {k: Sampler(one).sample(1) for k, one in params.items()})
        self._application: Any = None
        self._served: Any = None

    def names(self) -> list[tuple[str, str]]:
        api = self._api
        return [
            (version, operation)
            for version in api.supported
            for operation in api.operations(version)
            if not api.is_skipped(operation) and self._is_served(version)
        ]

    def _is_served(self, version: str) -> bool:
        try:
            self._api.hops(version, self._source), self._api.hops(self._source, version)
        except UnsupportedVersion:
            return False
        return True

    def faults(self, version: str, operation: str) -> list[str]:
        """What arrives must be valid and be what the adapters give, or else be openly rejected."""
        form, faults = self._form(version, operation), list[str]()
        target = self._arrival(form, self._source)
        passed: list[Wire] = []
        for index, request in enumerate(self._requests(form)):
            seen, got = self._exchange(request, Wire({}, status=204))
            if target is None:
                return [] if got.status == 410 and not seen else [f"expected 410, not {got.status}"]
            faults += self._message_faults(form, request, target, seen, got)
            if seen and not self._is_routed(target, seen):
                faults.append(f"{request.target} reached the application as {seen.target}")
            passed += [request] * bool(seen)
            if passed and index + 1 >= _SAMPLES:
                break
        if target and passed:
            faults += self._response_faults(version, target.name, passed[0])
        elif not faults:
            raise SkipTest("no request was drawn that the application's version can hold")
        return faults

    def _exchange(self, request: Wire, response: Wire) -> tuple[Wire | None, Wire]:
        def wrap(application: Any) -> Any:
            self._application = application
            self._served = self._served or self._middleware(
                lambda *call: self._application(*call), params=self._params(), base_path=""
            )
            return self._served

        return exchange(wrap, request, response)

    def _response_faults(self, version: str, operation: str, request: Wire) -> Iterator[str]:
        responses = self._api.responses(self._source, operation)
        for key, name in responses.items():
            form = self._form(self._source, name)
            statuses = [key] if key.isdecimal() else [*map(str, _STATUSES)][::-1]
            status = next((one for one in statuses if status_key(responses, one) == key), None)
            target = self._arrival(form, version)
            if target is None or status in (None, "206", "304") or method_of(operation) == "HEAD":
                continue
            for response in islice(self._drawn(form), _SAMPLES):
                got = self._exchange(request, response._replace(status=int(status or 0)))[1]
                arrived = None if _code(got) else got
                yield from self._message_faults(form, response, target, arrived, got)

    def _message_faults(
        self, source: Form, sent: Wire, target: Form, arrived: Wire | None, got: Wire
    ) -> Iterator[str]:
        place = f"{source.name} {read(source, sent)!r:.2000}"
        expected = self._converted(source, sent, target)
        if arrived is None:
            if _code(got) not in _REJECTIONS:
                yield f"{place} was answered {got.status} {got.body!r}"
            elif expected is not ABSENT and not _is_about_http(got, target):
                yield f"{place} was rejected although the adapters take it: {got.body!r}"
            return
        try:
            message = target.judge.require_decoded(read(target, arrived))
        except ContractError as error:
            yield f"{place} arrived invalid: {error}"
            return
        key = target.body_key
        if expected is ABSENT:
            yield f"{place} arrived although the adapters reject it"
        # A hook may give another value each time.
        elif not same(message.get(key), expected.get(key)) and same(
            expected, self._converted(source, sent, target)
        ):
            yield f"{place} arrived as {message!r:.2000}, not as {expected!r:.2000}"

    def _converted(self, source: Form, sent: Wire, target: Form) -> Any:
        context, version = copy_context(), source.version.name
        methods = method_of(source.name), method_of(target.name)
        context.run(PATCHING.set, source.body_key == "request" and "PATCH" in methods)
        convert = self._api.of_type(source.name, version).convert_exact
        with suppress(ContractError):
            data = read(source, sent)
            return context.run(convert, data, version, target.version.name, self._params())
        return ABSENT

    def _arrival(self, form: Form, version: str) -> Form | None:
        name: str | None = form.name
        for hop in self._api.hops(form.version.name, version):
            name = name and hop.follow(name)
        return self._form(version, name) if name else None

    def _is_routed(self, form: Form, request: Wire) -> bool:
        found = self._router(form.version.name).find(*request.target.split(" ", 1))
        return found is not None and found.operation == form.name

    def _requests(self, form: Form) -> Iterator[Wire]:
        schemas = {"properties": form.http.path, "required": [*form.http.path], "type": "object"}
        drawn = Sampler(all_of(form.version.schema, [schemas])).samples(_ATTEMPTS)
        header = {self._api.header.lower(): form.version.name}
        for values in drawn:
            pairs = (pair for item in values.items() for pair in form.path.write(*item))
            texts = dict(pairs)
            target = filled(form.name, [texts.get(one, "1") for one in parameter_names(form.name)])
            if self._is_routed(form, Wire({}, target=target)):
                for wire in self._drawn(form):
                    yield wire._replace(headers=wire.headers | header, target=target)
                return


class _Drawn:
    """Messages that are still valid once they are written, drawn as far as they are needed."""

    def __init__(self, form: Form) -> None:
        self._form = form
        self._samples = Sampler(form.judge.schema).samples(_ATTEMPTS)
        self._wires: list[Wire] = []

    def __iter__(self) -> Iterator[Wire]:
        yield from self._wires
        for message in self._samples:
            try:
                wire = written(self._form, message)
                self._form.judge.require_decoded(read(self._form, wire))
            except ContractError:
                continue
            if wire not in self._wires:
                self._wires.append(wire)
                yield wire


def _code(response: Wire) -> str | None:
    """Of the middleware's own problem, which no cache may keep."""
    is_problem = response.headers.get("content-type") == "application/problem+json"
    is_own = is_problem and response.headers.get("cache-control") == "no-store"
    return str(decode(response.body).get("code")) if is_own and response.body else None


def _is_about_http(problem: Wire, target: Form) -> bool:
    """A URL or a header cannot hold every value, and a status may have a narrower schema."""
    is_general = target.name.endswith(("XX", " default"))
    return decode(problem.body).get("in") in ("query", "header") or is_general
