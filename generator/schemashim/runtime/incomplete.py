"""Converts payloads that may lack required fields, by adapters that were generated to allow it."""

from dataclasses import fields
from typing import Any

from .contract import Contract
from .stashing import StashingContract
from .validation import without_required
from .values import INCOMPLETE, Object, with_flag
from .version import Version


class IncompleteContract:
    """A contract whose versions require no field. All else is checked."""

    def __init__(self, contract: Contract) -> None:
        versions = [*map(_IncompleteVersion.of, contract.versions.values())]
        adapters = [*contract.adapters.values()]
        parts = contract.name, versions, adapters, contract.version_fields, contract.default_version
        self._contract = (
            StashingContract(*parts, contract.stash) if contract.stash else Contract(*parts)
        )

    def adapt_json(self, payload: Any, to: str, source: str) -> bytes:
        payload = _with_empties(payload, self._contract.versions[source].schema)
        return with_flag(INCOMPLETE, self._contract.adapt_json, payload, to, source, {})


class _IncompleteVersion(Version[Any]):
    @classmethod
    def of(cls, version: Version[Any]) -> Version[Any]:
        return cls(**{one.name: getattr(version, one.name) for one in fields(version)})

    def _document(self, reader: str = "") -> Object:
        document: Object = without_required(super()._document(reader))
        return document


def _with_empties(value: Any, node: Any) -> Any:
    """Server-side apply writes null for an object or a list whose last member it has taken out."""
    if not isinstance(node, dict):
        return value
    match value, node.get("type"):
        case None, "object":
            return {}
        case None, "array":
            return []
        case list(), _:
            return [_with_empties(one, node.get("items")) for one in value]
        case dict(), _:
            declared, others = node.get("properties", {}), node.get("additionalProperties")
            return {k: _with_empties(one, declared.get(k, others)) for k, one in value.items()}
    return value
