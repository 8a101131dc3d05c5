"""The messages of one version of an API: their operations, and valid ones drawn from a seed."""

from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import Any

from schemashim.runtime.api import Api
from schemashim.runtime.errors import ContractError
from schemashim.runtime.http.api.routing import Router
from schemashim.runtime.http.api.table import Table
from schemashim.runtime.validation import resolve
from schemashim.runtime.values import Object

from .sampler import Sampler
from .validators import Validators
from .wire import MessageType, Wire

_ATTEMPTS = 16


class Messages:
    def __init__(self, api: Api, version: str) -> None:
        self._version = api.versions[version]
        self.operations = Table.read(api.table(version)).operations
        self.router = Router(self.operations.values(), ())
        self.type = cache(self._type)
        self._validators = Validators(self._version.schema)
        self._drawn: dict[str, _Replayed] = {}

    def _type(self, operation: str, status: str = "") -> MessageType:
        return MessageType(self._version, self.operations[operation], status)

    def schema_of(self, title: str) -> Object:
        """The schema of a message that the strict adapters have as a type."""
        reference = self._version.schema["properties"][title]["$ref"]
        schema: Object = resolve(self._version.schema, reference.removeprefix("#"))
        return schema

    def accepts(self, schema: Object, message: Any) -> bool:
        return self._validators.accepts(schema, message)

    def drawn(self, *parts: Object) -> Iterator[Any]:
        """Values of all the schemas. Many operations have the same responses, and share them."""
        if (key := repr(parts)) not in self._drawn:
            sampler = Sampler(self._version.schema, validators=self._validators)
            self._drawn[key] = _Replayed(sampler.samples(_ATTEMPTS, [*parts]))
        return iter(self._drawn[key])

    def wires(self, kind: MessageType) -> Iterator[Wire]:
        """The drawn messages that are still valid once they are written, each of them once."""
        demands = [{"required": ["path"]}] if "path" in kind.message.parameters else []
        seen = []
        for message in self.drawn(kind.schema, *demands):
            try:
                wire = kind.written(message)
                if not self.accepts(kind.schema, kind.read(wire)):
                    continue
            except ContractError:
                continue
            if not kind.is_json:  # Then only its way and its responses are tested.
                headers = {k: v for k, v in wire.headers.items() if k != "content-type"}
                wire = wire._replace(headers=headers, body=b"")
            if wire not in seen:
                seen.append(wire)
                yield wire


class _Replayed:
    """Takes from an iterator only as much as is asked for, and gives that to each reader."""

    def __init__(self, items: Iterator[Any]) -> None:
        self._items = items
        self._taken: list[Any] = []

    def __iter__(self) -> Iterator[Any]:
        for index in count():
            if index == len(self._taken):
                self._taken += islice(self._items, 1)
            if index == len(self._taken):
                return
            yield self._taken[index]
