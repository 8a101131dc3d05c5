"""How one shape is stricter than another, in words."""

import json
from typing import Any

from schemashim.core.validation import NO_FRACTION
from schemashim.core.values import Object
from schemashim.schema.kinds import REMARKS, describe
from schemashim.schema.shape import Shape

_STRUCTURE = {"type", "properties", "required", "additionalProperties", "items", "$ref", "allOf"}
_SHOWN_WHOLE = 80


def constraints(shape: Shape) -> Object:
    """The shape's own keywords, apart from its type and its members."""
    found = {
        keyword: value
        for variant in shape.variants
        for node in variant.nodes
        for keyword, value in node.items()
        if keyword not in _STRUCTURE and keyword not in REMARKS
    }
    if policy := shape.digits:
        found.pop("pattern", None)
        found["digits"] = policy
    return found


def spell(keyword: str, value: Any) -> str:
    if keyword == NO_FRACTION:
        return "an integer written without a fraction"
    if keyword == "digits":
        return f"digits from {value['min']}" + (
            "" if value["max"] is None else f" to {value['max']}"
        )
    text = json.dumps(value, ensure_ascii=False)
    return f"{keyword} {text}" if len(text) <= _SHOWN_WHOLE else f"its {keyword}"


def stricter(target: Shape, source: Shape | None = None) -> str:
    """What the target asks for that the source does not."""
    known = constraints(source) if source else {}
    wants = [
        spell(key, value) for key, value in constraints(target).items() if known.get(key) != value
    ]
    if source and source.kinds - target.kinds:
        wants.insert(0, describe(target.kinds))
    return ", ".join(wants) or "its schema"
