"""Each operation of each version, called through the middleware with seeded valid messages.

The middleware has adapters of its own, so the strict ones say what must arrive.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, islice
from typing import Any
from unittest import SkipTest

from schemashim.runtime.api import Api
from schemashim.runtime.decoding import decode
from schemashim.runtime.errors import ContractError, UnsupportedVersion
from schemashim.runtime.http.api.table import Operation
from schemashim.runtime.values import ABSENT, Object, same

from .mending import MendingHop
from .messages import Messages
from .sampler import Sampler
from .wire import MessageType, Wire, exchange

_SAMPLES = 4
_REJECTIONS = ("unrepresentable", "conflicting_fields")
_STATUSES = (*range(500, 505), *range(417, 399, -1), 301, *range(203, 199, -1))


class Operations:
    def __init__(self, api: Api, middleware: Callable[..., Any], params: Object) -> None:
        """`params` has the schema of each parameter of the rules."""
        self._api = api
        self._source = api.supported[-1]
        self._middleware = middleware
        self._messages = cache(partial(Messages, api))
        self._params = cache(lambda: {k: Sampler(one).sample(1) for k, one in params.items()})
        self._application: Any = None
        self._served: Any = None

    def names(self) -> list[tuple[str, str]]:
        return [
            (version, name)
            for version in filter(self._is_served, self._api.supported)
            for name, operation in self._messages(version).operations.items()
            if not (self._api.is_skipped(name) or operation.is_kept)
        ]

    def _is_served(self, version: str) -> bool:
        try:
            self._api.hops(version, self._source), self._api.hops(self._source, version)
        except UnsupportedVersion:
            return False
        return True

    def _type(self, version: str, operation: str, status: str = "") -> MessageType:
        return self._messages(version).type(operation, status)

    def _wires(self, kind: MessageType) -> Iterator[Wire]:
        return self._messages(kind.version.name).wires(kind)

    def faults(self, version: str, operation: str) -> list[str]:
        """What arrives must be valid and be what the adapters give, or else be openly rejected."""
        source, faults = self._type(version, operation), list[str]()
        expected = self._arrival(source, self._source)
        passed: list[tuple[Wire, Operation]] = []
        for index, request in enumerate(self._requests(source)):
            seen, got = self._exchange(request, Wire({}, status=204))
            if got.status == 410:
                return [f"{operation} was answered 410"] if expected else []
            match = seen and self._messages(self._source).router.find(seen.method, seen.path)
            if seen and not (match and expected in (None, match.operation.name)):
                return [f"{operation} reached the application as {seen.method} {seen.path}"]
            if match:
                passed.append((request, match.operation))
            target = self._type(self._source, match.operation.name) if match else None
            faults += self._message_faults(source, request, target, seen, got)
            if passed and index + 1 >= _SAMPLES:
                break
        if passed:
            faults += self._response_faults(source, *passed[0])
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

    def _response_faults(self, caller: MessageType, request: Wire, own: Operation) -> Iterator[str]:
        for key in own.responses:
            source = self._type(self._source, own.name, key)
            statuses = [int(key)] if key.isdecimal() else _STATUSES
            status = next((one for one in statuses if _status_key(own, one) == key), None)
            if status in (None, 304) or own.method == "HEAD" or not source.is_json:
                continue
            has_arrived = False
            for response in islice(self._wires(source), _SAMPLES):
                got = self._exchange(request, response._replace(status=status or 0))[1]
                arrived = None if _code(got) else got
                has_arrived = has_arrived or arrived is not None
                target = None
                if arrived and (listed := _status_key(caller.operation, got.status)):
                    target = self._type(caller.version.name, caller.operation.name, listed)
                if target or not arrived:
                    yield from self._message_faults(
                        source, response, target, arrived, got, caller.version.name
                    )
            if not has_arrived:
                yield from self._outage_faults(source, caller.version.name)

    def _outage_faults(self, source: MessageType, version: str) -> Iterator[str]:
        """Some response must get through. Else the version's clients only ever see errors."""
        if self._arrival(source, version) is None:
            return
        # A small message has the least to reject, and is the quickest to mend.
        wires = sorted(self._wires(source), key=lambda wire: len(wire.body))
        messages = [*map(source.read, wires)]
        hops = [*self._mending_hops(source, version, messages)] if messages else []
        rejections: dict[int, str] = {}
        for message in messages:
            for index, hop in enumerate(hops):
                try:
                    message = hop.converted(message)
                except ContractError as error:
                    rejections[index] = f"for version {hop.target}: {error}"
                    break
            else:
                return
        if rejections:
            yield f"every {source.title} is rejected {rejections[max(rejections)]}"

    def _mending_hops(
        self, source: MessageType, version: str, messages: list[Any]
    ) -> Iterator[MendingHop]:
        contract = self._api.of_type(source.title, self._source)
        for hop in self._api.hops(self._source, version):
            before, after = self._messages(hop.source), self._messages(hop.target)
            given = before.schema_of(contract.versions[hop.source].type)
            wanted = after.schema_of(contract.versions[hop.target].type)
            samples = chain(after.drawn(wanted), messages, before.drawn(given))
            is_valid = partial(before.accepts, given)
            yield MendingHop(contract, hop, self._params(), is_valid, samples)

    def _message_faults(
        self,
        source: MessageType,
        sent: Wire,
        target: MessageType | None,
        arrived: Wire | None,
        got: Wire,
        version: str | None = None,
    ) -> Iterator[str]:
        """`version` is the one in which it is to arrive, unless that is the application's."""
        version = version or self._source
        if self._arrival(source, version) is None or not source.is_json:
            return
        place = f"{source.title} {source.read(sent)!r:.2000}"
        expected = self._converted(source, sent, version)
        if arrived is None or target is None:
            if _code(got) not in _REJECTIONS:
                yield f"{place} was answered {got.status} {got.body!r}"
            elif expected is not ABSENT and not _is_about_http(got, source):
                yield f"{place} was rejected although the adapters take it: {got.body!r}"
            return
        if expected is ABSENT:
            if source.body_key == "body":  # A request is for the application to judge.
                yield f"{place} arrived although the adapters reject it"
            return
        try:
            message = target.read(arrived)
        except ContractError as error:
            yield f"{place} arrived invalid: {error}"
            return
        if not self._messages(target.version.name).accepts(target.schema, message):
            yield f"{place} arrived invalid: {target.fault(message)}"
            return
        key = target.body_key
        if key == "request" and "PATCH" in (sent.method, arrived.method):
            return  # It gets no defaults.
        is_repeatable = same(expected, self._converted(source, sent, version))  # Unlike some hooks.
        if is_repeatable and not same(message.get(key), expected.get(key)):
            yield f"{place} arrived as {message!r:.2000}, not as {expected!r:.2000}"

    def _converted(self, source: MessageType, sent: Wire, version: str) -> Any:
        convert = self._api.of_type(source.title, source.version.name).convert_exact
        try:
            return convert(source.read(sent), source.version.name, version, self._params())
        except ContractError:
            return ABSENT

    def _arrival(self, source: MessageType, version: str) -> str | None:
        """The message's name in another version, if the strict adapters take it there."""
        name = source.title if source.is_listed else None
        for hop in self._api.hops(source.version.name, version):
            name = name and hop.follow(name)
        return name

    def _requests(self, source: MessageType) -> Iterator[Wire]:
        header = {self._api.header.lower(): source.version.name}
        for wire in self._wires(source):
            match = self._messages(source.version.name).router.find(wire.method, wire.path)
            if match and match.operation is source.operation:
                yield wire._replace(headers=wire.headers | header)


def _status_key(operation: Operation, status: int) -> str | None:
    keys = (str(status), f"{status // 100}XX", "default")
    return next((key for key in keys if key in operation.responses), None)


def _code(response: Wire) -> str | None:
    """Of the middleware's own problem, which no cache may keep."""
    is_problem = response.headers.get("content-type") == "application/problem+json"
    is_own = is_problem and response.headers.get("cache-control") == "no-store"
    return str(decode(response.body).get("code")) if is_own and response.body else None


def _is_about_http(problem: Wire, source: MessageType) -> bool:
    """A URL or a header cannot hold every value, and a status may have a narrower schema."""
    is_general = source.title.endswith(("XX", " default"))
    return decode(problem.body).get("in") in ("path", "query", "header", "cookie") or is_general
