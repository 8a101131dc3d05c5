"""How one shape is stricter than another, in words."""

import json
from typing import Any

from schemashim.runtime.validation import NO_FRACTION
from schemashim.runtime.values import Object
from schemashim.schema.kinds import REMARKS, describe
from schemashim.schema.shape import Shape

_STRUCTURE = {
    "type",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "contentSchema",
    "$ref",
    "allOf",
    "anyOf",
    "oneOf",
}
_SHOWN_WHOLE = 80


def constraints(shape: Shape) -> Object:
    """The shape's own keywords, apart from its type and its members."""
    listed: dict[str, dict[str, Any]] = {}
    for node in (node for variant in shape.variants for node in variant.nodes):
        for keyword in (k for k in node if k not in _STRUCTURE and k not in REMARKS):
            listed.setdefault(keyword, {})[json.dumps(node[keyword], sort_keys=True)] = node[
                keyword
            ]
    # The branches of a union may each state the keyword, in any order.
    found = {
        keyword: [values[text] for text in sorted(values)]
        if len(values) > 1
        else next(iter(values.values()))
        for keyword, values in listed.items()
    }
    if found.keys() & {"const", "enum"}:
        values = (value for variant in shape.variants for value in variant.constants or ())
        found.pop("const", None)
        found["enum"] = [*map(json.loads, sorted({json.dumps(value) for value in values}))]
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
    return ", ".join(wants)
