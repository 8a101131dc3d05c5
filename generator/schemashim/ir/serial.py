"""The JSON form of any part of a program."""

from dataclasses import MISSING, fields, is_dataclass
from datetime import date
from typing import Any


def as_json(part: Any) -> Any:
    """A record is an object with its class under `is`, less the fields at their default."""
    if is_dataclass(part):
        record = {"is": type(part).__name__}
        for field in sorted(fields(part), key=lambda field: bool(field.kw_only)):
            value = getattr(part, field.name)
            default = field.default if field.default_factory is MISSING else field.default_factory()
            if type(value) is not type(default) or value != default:
                record[field.name] = as_json(value)
        return record
    if isinstance(part, dict):
        return {key: as_json(member) for key, member in part.items()}
    if isinstance(part, list | tuple):
        return [as_json(member) for member in part]
    return part.isoformat() if isinstance(part, date) else part
