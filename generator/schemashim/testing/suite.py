"""What a contract's checks work on: valid payloads, and its functions as users call them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import Any, TypeAlias

from schemashim.runtime.decoding import decode, encode
from schemashim.runtime.errors import ContractError
from schemashim.runtime.values import Object
from schemashim.runtime.version import Version

from .matrix import Matrix
from .sampler import Sampler

Faults: TypeAlias = Iterator[str]
"""A check passes if it yields none."""
Functions: TypeAlias = dict[str, Callable[..., Any]]

_PER_VERSION, _PER_TYPE = 40, 8


class Suite:
    def __init__(
        self, package: str, matrix: Matrix, params: Object | None = None, search: bool = False
    ) -> None:
        """`params` has each parameter's schema. `search` is for strings of a hard form."""
        self._sampler = partial(Sampler, search=search)
        self.package, self.matrix, self.contract = import_module(package), matrix, matrix.contract
        self.params = {name: self._sampler(one).sample(1) for name, one in (params or {}).items()}
        self.payloads = cache(lambda version: [*self._payloads(version)])

    def _payloads(self, version: Version[Any]) -> Iterator[Any]:
        """The valid outputs of the cases, and drawn payloads."""
        for case in self.matrix.cases.values():
            for output in (one for one in case.outputs if self.matrix.judge(one) is version):
                with suppress(ContractError):
                    if isinstance(text := self.matrix.payload(case.name, output.name), bytes):
                        yield version.require_valid(decode(text))
        count = _PER_TYPE if version.type else _PER_VERSION
        for data in self._sampler(version.schema).samples(count):
            with suppress(ContractError):
                for copy in version.copies:
                    data = copy.write(copy.removed(data))
                yield version.require_valid(data)

    def function(self, name: str, version: Version[Any], **options: Any) -> Callable[..., Any]:
        """One of those that take any version, for payloads of this one."""
        typed = {"type": version.type} if version.type else {}
        return partial(getattr(self.package, name), source=version.name, **options, **typed)

    def readers(self, verb: str, version: Version[Any]) -> Functions:
        """Those that `check` or `parse` the version, by name."""
        found, own = {verb: self.function(verb, version)}, f"{verb}_{version.identifier}"
        return found if version.type else found | {own: getattr(self.package, own)}

    def adapters(self, source: Version[Any], target: Version[Any]) -> Functions:
        if source.retired or target.retired:
            # They have no functions, though a route may still pass through them.
            contract = self.contract.of_type(source.type, source.name)

            def through(payload: Any) -> Any:
                data = source.require_valid(decode(payload) if type(payload) is bytes else payload)
                return contract.convert(data, source.name, target.name, self.params)

            return {"the route": through}
        to_text = self.function("adapt_json", source, to=target.name, **self.params)
        found: Functions = {
            "adapt": self.function("adapt", source, to=target.name, **self.params),
            "adapt_json": lambda payload: decode(to_text(payload)),
        }
        if source.type:
            return found
        own = getattr(self.package, name := f"{source.identifier}_to_{target.identifier}")
        if self.params:
            adapter = self.contract.adapters[source.name, target.name]
            own = partial(own, **adapter.arguments(self.params))
        # With a stash, `adapt` gives more than the rules do, and has a test of its own.
        return {name: own} if self.contract.stash else {name: own} | found

    def adapt(self, data: Any, source: Version[Any], target: Version[Any]) -> Any:
        return next(iter(self.adapters(source, target).values()))(as_payload(data))

    def restore(self, edit: Any, original: Any, client: Version[Any], to: Version[Any]) -> Any:
        restore = self.function("restore", client, to=to.name, **self.params)
        return restore(as_payload(edit), as_payload(original))


def as_payload(data: Any) -> Any:
    """A `str` would be taken for JSON text."""
    return encode(data) if isinstance(data, str) else data
