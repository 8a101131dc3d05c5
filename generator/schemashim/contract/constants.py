"""Constants in rules, and the `{from: ...}` and `{param: ...}` that may stand for them."""

import keyword
import re
from typing import Any

from schemashim.contract.cursor import Cursor
from schemashim.contract.model import Param, Sibling
from schemashim.schema.paths import FieldPath
from schemashim.source.findings import refusal
from schemashim.source.yaml_values import plain

_TAKEN = {"payload", "to", "source", "data", "requested", "tool_version", "consumer"}
_TAKEN |= {"dict", "isinstance", "hooks"}


def read_constant(place: Cursor, written: Any) -> Any:
    if not isinstance(written, dict) or list(written) not in (["from"], ["param"]):
        return plain(written)
    [(kind, name)] = written.items()
    if not isinstance(name, str):
        raise refusal(place.position, "invalid_spec", f"{kind}: expected text", "Quote it.")
    if kind == "from":
        return Sibling(FieldPath.parse(name))
    if not re.fullmatch(r"[a-z][A-Za-z0-9_]*", name) or keyword.iskeyword(name) or name in _TAKEN:
        message = f"{name} cannot be a keyword argument of the adapters"
        mend = f"Use a lower-case Python name other than {', '.join(sorted(_TAKEN))}."
        raise refusal(place.position, "invalid_spec", message, mend)
    return Param(name)
