"""The functions of a contract's package, called as its users call them."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from schemashim.core.values import Object

from ..contract import Contract
from ..decoding import decode, encode
from ..version import Version


def as_payload(data: Any) -> Any:
    """A `str` would be taken for JSON text."""
    return encode(data) if isinstance(data, str) else data


class Public:
    def __init__(self, package: str, contract: Contract, params: Object) -> None:
        self._package, self._contract, self._params = import_module(package), contract, params

    def _function(self, name: str, version: Version[Any], **options: Any) -> Callable[..., Any]:
        typed = {"type": version.type} if version.type else {}
        return partial(getattr(self._package, name), **options, **typed)

    def readers(self, verb: str, version: Version[Any]) -> dict[str, Callable[..., Any]]:
        """Those that `check` or `parse` the version, by name."""
        found = {verb: self._function(verb, version, source=version.name)}
        own = f"{verb}_{version.identifier}"
        return found if version.type else found | {own: getattr(self._package, own)}

    def adapters(self, source: Version[Any], target: Version[Any]) -> dict[str, Callable[..., Any]]:
        """By name. Retired versions have none, though a route may still pass through them."""
        if source.retired or target.retired:
            contract = self._contract.of_type(source.type, source.name)
            return {
                "the route": lambda payload: contract.convert(
                    source.require_valid(decode(payload) if type(payload) is bytes else payload),
                    source.name,
                    target.name,
                    self._params,
                )
            }
        options = {"to": target.name, "source": source.name, **self._params}
        to_text = self._function("adapt_json", source, **options)
        found = {
            "adapt": self._function("adapt", source, **options),
            "adapt_json": lambda payload: decode(to_text(payload)),
        }
        if source.type:
            return found
        own = f"{source.identifier}_to_{target.identifier}"
        params = self._contract.adapters[source.name, target.name].arguments(self._params)
        return {own: partial(getattr(self._package, own), **params)} | found

    def adapt(self, data: Any, source: Version[Any], target: Version[Any]) -> Any:
        return next(iter(self.adapters(source, target).values()))(as_payload(data))

    def restore(self, edited: Any, original: Any, client: Version[Any], to: Version[Any]) -> Any:
        restore = self._function("restore", client, source=client.name, to=to.name, **self._params)
        return restore(as_payload(edited), as_payload(original))
