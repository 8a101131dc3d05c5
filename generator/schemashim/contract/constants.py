"""Constants in rules, and the `{from: ...}` and `{param: ...}` that may stand for them."""

import keyword
import re
from dataclasses import replace
from typing import Any

from schemashim.contract.api_paths import read_path
from schemashim.contract.cursor import Cursor
from schemashim.contract.model import ComputedDefault, Unfit
from schemashim.contract.variables import Param, Sibling
from schemashim.runtime.paths import split
from schemashim.schema.paths import FieldPath
from schemashim.schema.shape import Schema
from schemashim.source.findings import refusal
from schemashim.source.yaml_values import plain

_TAKEN = {"payload", "to", "source", "data", "requested", "tool_version", "consumer"}
_TAKEN |= {"dict", "isinstance", "hooks"}


def read_default(place: Cursor, written: Any, old: Schema) -> Any:
    if isinstance(written, dict) and list(written) == ["hook"] and isinstance(written["hook"], str):
        return ComputedDefault(written["hook"])
    return read_constant(place, written, old)


def read_unfit(place: Cursor, written: Any, old: Schema) -> Unfit | None:
    if written is None or written in ("reject", "omit"):
        return written and Unfit(written)
    if isinstance(written, dict) and list(written) == ["use"]:
        return Unfit("use", read_constant(place / "use", written["use"], old))
    message = "unfit: expected reject, omit or {use: VALUE}"
    raise refusal(place.position, "invalid_spec", message, "Correct the value.")


def read_when(written: dict[str, Any], field: FieldPath) -> dict[Sibling, list[Any]]:
    """Read `when`: the allowed values of each sibling field."""
    parent = replace(field, steps=field.steps[:-1])
    return {
        Sibling(parent.child(*split(key))): values if isinstance(values, list) else [values]
        for key, values in written.items()
    }


def read_constant(place: Cursor, written: Any, old: Schema | None = None) -> Any:
    if not isinstance(written, dict) or list(written) not in (["from"], ["param"]):
        return plain(written)
    [(kind, name)] = written.items()
    if not isinstance(name, str):
        raise refusal(place.position, "invalid_spec", f"{kind}: expected text", "Quote it.")
    if kind == "from":
        return Sibling(read_path(name, old) if old else FieldPath.parse(name))
    if not re.fullmatch(r"[a-z][A-Za-z0-9_]*", name) or keyword.iskeyword(name) or name in _TAKEN:
        message = f"{name} cannot be a keyword argument of the adapters"
        mend = f"Use a lower-case Python name other than {', '.join(sorted(_TAKEN))}."
        raise refusal(place.position, "invalid_spec", message, mend)
    return Param(name)
