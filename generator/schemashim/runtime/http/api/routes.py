"""One message's way along the mappings, between a caller's version and the application's."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...contract import argument
from ...convert.numbers import EXACT_RESULTS
from ...errors import ContractError, MissingParameter
from ...paths import Place, join, split
from ...renamings import Renamings
from ...values import Object
from .parts import Declared, is_spelt_alike
from .table import URL, Message, MessageKey, Step, Table


class TrafficHop(NamedTuple):
    """What one mapping does to the messages that go in one direction."""

    steps: Mapping[MessageKey, Step]
    gone: tuple[str, ...]
    fields: Renamings
    source_version: str
    target: Table


class MessageRoute:
    def __init__(self, key: MessageKey, message: Message, hops: list[TrafficHop]) -> None:
        self.is_request = not key.status
        self.source = message
        self.last_version: str | None = None
        """The last version that serves the operation. None if all do."""
        self._steps: list[tuple[Step, Renamings]] = []
        self._messages = [message]
        for hop in hops:
            if key.operation in hop.gone:
                self.last_version = hop.source_version
                break
            if step := hop.steps.get(key):
                key = step.target
                self._steps.append((step, hop.fields))
            self._messages.append(_described(hop.target, key) or self._messages[-1])
        self.key = key
        self.target = self._messages[-1]
        self._functions = [
            (index, step.function, step.params)
            for index, (step, _) in enumerate(self._steps)
            if step.function
        ]
        self.converts = bool(self._functions)
        self.takes_params = any(step.params for step, _ in self._steps)
        self.parts = {part for step, _ in self._steps for part in step.parts} | self._restyled()
        """The parts of the message that must be read."""
        self.declared: dict[str, Declared] = {part: self._declared(part) for part in self.parts}
        """The parameters of every version on the way, so that no later name passes unseen."""

    def _restyled(self) -> set[str]:
        return {
            part
            for part, declared in self.source.parameters.items()
            for name, one in declared.items()
            if not is_spelt_alike(one, self.target.parameters.get(part, {}).get(name))
        }

    def _declared(self, part: str) -> Declared:
        own = (message.parameters.get(part, {}) for message in reversed(self._messages))
        return {name: one for declared in own for name, one in declared.items()}

    def convert(self, message: Object, params: Mapping[str, Any]) -> Object:
        """In place. An error's path is in the caller's names."""
        before = EXACT_RESULTS.set(True)
        try:
            for done, function, names in self._functions:
                try:
                    if names:
                        message = function(message, True, **_arguments(names, params))
                    else:
                        message = function(message, True)
                except ContractError as error:
                    self.tell_caller(error, done)
                    raise
        finally:
            EXACT_RESULTS.reset(before)
        return message

    def tell_caller(self, error: ContractError, done: int | None = None) -> None:
        error.path = join(self.for_caller(place_of(error), done))

    def for_caller(self, place: Place, done: int | None = None) -> Place:
        """A place in the message after so many steps, or after all, by the caller's names."""
        done = len(self._steps) if done is None else done
        steps = reversed(self._steps[:done]) if self.is_request else self._steps[done:]
        for step, fields in steps:
            place = fields.renamed(step.fields, place, back=self.is_request)
        return place

    def changed(self, message: Object) -> Iterator[Place]:
        """The places in a message, or in a piece of one, that some version names otherwise."""
        for step, fields in self._steps:
            yield from fields.changed(step.fields, message)


def place_of(error: ContractError) -> Place:
    steps = split(error.path) if error.path else ()
    return tuple(step if isinstance(step, str) else step.value for step in steps)


def _described(table: Table, key: MessageKey) -> Message | None:
    operation = table.operations.get(key.operation)
    if operation is None:
        return None
    return operation.request if key.status in ("", URL) else operation.responses.get(key.status)


def _arguments(names: tuple[str, ...], params: Mapping[str, Any]) -> Object:
    if missing := [name for name in names if name not in params]:
        raise MissingParameter(f"the middleware's `params` lack {missing[0]}")
    return {name: argument(params[name]) for name in names}
