"""Outlines as Python annotations."""

from collections.abc import Callable

from schemashim.backends.python.syntax import literal
from schemashim.runtime.values import Object

_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


def annotation(
    outline: Object | bool,
    name_of: Callable[[str], str],
    *,
    digits: str = "str",
    exact: bool = True,
) -> str:
    """Without `exact`, an enum has the type of its values, and `float` takes in `int`."""

    def spelt(inner: Object | bool) -> str:
        return annotation(inner, name_of, digits=digits, exact=exact)

    if outline is True or not outline:
        return "Any"
    if "$ref" in outline:
        return name_of(outline["$ref"])
    if "anyOf" in outline:
        names = dict.fromkeys(map(spelt, outline["anyOf"]))
        return " | ".join(name for name in names if exact or name != "int" or "float" not in names)
    if "enum" in outline:
        kinds = dict.fromkeys(type(value).__name__ for value in outline["enum"])
        return f"Literal{literal(outline['enum'])}" if exact else " | ".join(kinds)
    if outline["type"] == "array":
        return f"list[{spelt(outline['items'])}]"
    if outline["type"] == "object":
        return f"dict[str, {spelt(outline.get('additionalProperties', True))}]"
    return digits if "x-digits" in outline else _SCALARS[outline["type"]]
