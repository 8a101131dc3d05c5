"""A test in plain Python for small flat payloads, where calling the validator is most of the cost.

Like a sealed twin, a guard only ever accepts early. What it does not accept, the schema judges.
"""

from schemashim.core.validation import NO_FRACTION
from schemashim.core.values import Object
from schemashim.schema.kinds import REMARKS
from schemashim.schema.walk import body_of

_MAX_FIELDS = 6
_TYPES = {"string": str, "integer": int, "boolean": bool}
_BOUNDS = {
    str: {"minLength": "len(value) >=", "maxLength": "len(value) <="},
    int: {"minimum": "value >=", "maximum": "value <="},
    bool: {},
}


def guard_tests(document: Object) -> list[str]:
    """Expressions that together imply that `data` is valid; none unless the schema is plain."""
    root = {key: value for key, value in body_of(document).items() if key not in REMARKS}
    properties = root.pop("properties", {})
    required = sorted(root.pop("required", ()))
    is_flat = root == {"type": "object", "additionalProperties": False}
    if not is_flat or required != sorted(properties) or len(properties) > _MAX_FIELDS:
        return []
    fields = [_field_tests(key, node) for key, node in properties.items()]
    tests = [test for field in fields for test in field]
    return ["type(data) is dict", f"len(data) == {len(fields)}", *tests] if all(fields) else []


def _field_tests(key: str, node: object) -> list[str]:
    if not isinstance(node, dict) or {"const", "enum"} <= node.keys():
        return []
    keywords = {k: v for k, v in node.items() if k not in REMARKS and k != NO_FRACTION}
    listed = [keywords.pop("const")] if "const" in keywords else keywords.pop("enum", None)
    kinds = {type(value) for value in listed or ()}
    kinds |= {_TYPES.get(str(keywords.pop("type")), object)} if "type" in keywords else set()
    kind = kinds.pop() if len(kinds) == 1 else object
    if listed == [] or kind not in _BOUNDS or not keywords.keys() <= _BOUNDS[kind].keys():
        return []
    tests = [f"type(value := data[{key!r}]) is {kind.__name__}"]
    if listed:
        tests.append(
            f"value == {listed[0]!r}" if len(listed) == 1 else f"value in {tuple(listed)!r}"
        )
    elif kind is str:
        tests.append("value.isascii()")  # Other text may hold a lone surrogate.
    tests += [f"{_BOUNDS[kind][keyword]} {bound!r}" for keyword, bound in keywords.items()]
    return tests if len(tests) > 1 else [f"type(data[{key!r}]) is {kind.__name__}"]
