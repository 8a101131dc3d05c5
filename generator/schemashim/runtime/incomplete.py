"""Converts payloads that may lack required fields, by adapters that were generated to allow it."""

from contextvars import copy_context
from dataclasses import fields
from typing import Any

from .contract import Contract
from .stashing import StashingContract
from .values import PARTIAL, Object
from .version import Version

_CHOOSING = frozenset({"anyOf", "oneOf", "if"})


class IncompleteContract:
    """A contract whose versions require no field. All else is checked, in input and result."""

    def __init__(self, contract: Contract) -> None:
        versions = [*map(_IncompleteVersion.of, contract.versions.values())]
        adapters = [*contract.adapters.values()]
        parts = contract.name, versions, adapters, contract.version_fields, contract.default_version
        self._contract = (
            StashingContract(*parts, contract.stash) if contract.stash else Contract(*parts)
        )

    def adapt_json(self, payload: Any, to: str, source: str) -> bytes:
        context = copy_context()
        context.run(PARTIAL.set, True)  # Then the adapters do not check what they write.
        text = context.run(self._contract.adapt_json, payload, to, source, {})
        self._contract.read_exact(text, to)
        return text


class _IncompleteVersion(Version[Any]):
    @classmethod
    def of(cls, version: Version[Any]) -> Version[Any]:
        return cls(**{one.name: getattr(version, one.name) for one in fields(version)})

    def _document(self, reader: str = "") -> Object:
        document: Object = _without_required(super()._document(reader))
        return document


def _without_required(node: Any) -> Any:
    """A union stays as it is, since the adapters tell its branches apart by their fields."""
    if not isinstance(node, dict) or not _CHOOSING.isdisjoint(node):
        return node
    loose = {key: one for key, one in node.items() if key not in ("required", "minProperties")}
    for keyword in loose.keys() & {"items", "additionalProperties"}:
        loose[keyword] = _without_required(node[keyword])
    if "properties" in node:
        loose["properties"] = {k: _without_required(one) for k, one in node["properties"].items()}
    if "allOf" in node:
        loose["allOf"] = [*map(_without_required, node["allOf"])]
    return loose
