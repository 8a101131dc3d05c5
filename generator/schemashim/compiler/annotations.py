"""What a type checker can say of a shape, given a name for each kind of object."""

from collections.abc import Callable
from functools import cache

from schemashim.runtime.values import Object
from schemashim.schema.kinds import ALL_KINDS, DIGITS, Kinds, kind_of, type_names
from schemashim.schema.shape import Shape, Variant, union
from schemashim.source.limits import MAX_ANNOTATION_DEPTH, MAX_FORKS
from schemashim.source.names import singular

Namer = Callable[[list[Variant], str], list[str | None]]
"""Gives the names of the objects of one union, which stands under a key."""


def has_model(variant: Variant) -> bool:
    return "object" in variant.kinds and bool(variant.properties) and variant.constants is None


def outline_of(
    shape: Shape | None,
    name: Namer,
    key: str = "",
    passed: tuple[object, ...] = (),
    forks: int = 0,
) -> Object:
    is_too_long = len(passed) > MAX_ANNOTATION_DEPTH or forks > MAX_FORKS
    if shape is None or not shape.variants or shape.variants in passed or is_too_long:
        return {}
    if shape.kinds.isdisjoint(("object", "array")):
        return either(_scalars(shape))
    if any(v.kinds == ALL_KINDS and not v.properties for v in shape.variants):
        return {}
    models = [variant for variant in shape.variants if has_model(variant)]
    choices = [*map(reference, name(models, key))]
    maps = [variant for variant in shape.of_kind("object") if not has_model(variant)]
    arrays = shape.of_kind("array")
    around = name, singular(key), (*passed, shape.variants), forks + bool(maps and arrays)
    if maps:
        values = outline_of(union(one.values for one in maps), *around)
        choices.append({"type": "object", "additionalProperties": values or True})
    if arrays:
        items = outline_of(union(one.items for one in arrays), *around)
        choices.append({"type": "array", "items": items})
    return either(choices + _scalars(shape))


def reference(name: str | None) -> Object:
    return {"$ref": name} if name else {"type": "object"}


def either(choices: list[Object]) -> Object:
    return choices[0] if len(choices) == 1 else {"anyOf": choices}


def _scalars(shape: Shape) -> list[Object]:
    kinds = shape.kinds - {"object", "array"}
    choices: list[Object] = []
    if "string" in kinds and shape.digits:
        choices.append({"type": "string", DIGITS: shape.digits})
        kinds -= {"string"}
    listed = [value for value in shape.constants or () if kind_of(value) in kinds - {"null"}]
    if listed and {type(value) for value in listed} in ({str}, {int}, {str, int}):
        choices.append({"enum": list(dict.fromkeys(listed))})
        kinds &= {"null"}
    return [*choices, *_of_kinds(kinds)]


@cache
def _of_kinds(kinds: Kinds) -> list[Object]:
    names = type_names(kinds)
    return [{"type": name} for name in (["integer", *names] if "number" in names else names)]
