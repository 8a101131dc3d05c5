"""The JSON form of any part of a program."""

from collections.abc import Iterator
from dataclasses import MISSING, fields, is_dataclass
from datetime import date
from typing import Any


def as_json(part: Any) -> Any:
    """A record is an object with its class under `is`, less the fields at their default."""
    if is_dataclass(part):
        members = {name: as_json(getattr(part, name)) for name in stated_fields(part)}
        return {"is": type(part).__name__, **members}
    if isinstance(part, dict):
        return {key: as_json(member) for key, member in part.items()}
    if isinstance(part, list | tuple):
        return [as_json(member) for member in part]
    return part.isoformat() if isinstance(part, date) else part


def stated_fields(record: Any) -> Iterator[str]:
    """The names of the fields that differ from their defaults."""
    for field in sorted(fields(record), key=lambda field: bool(field.kw_only)):
        value = getattr(record, field.name)
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if type(value) is not type(default) or value != default:
            yield field.name
