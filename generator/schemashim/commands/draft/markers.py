"""Finds the fields by which a payload tells its version."""

import re
from itertools import takewhile
from typing import Any

from schemashim.compiler.checks.words import words
from schemashim.runtime.paths import EACH
from schemashim.runtime.values import identity
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields
from schemashim.schema.shape import Schema, Shape

_MAX_DEPTH = 3
_ABOUT_VERSIONS = re.compile("version|^v$|^ver$|^[$_]?schema$", re.IGNORECASE)
_OF_A_FORMAT = {"spec", "schema", "api", "format"}
_NUMBERED = re.compile(r"v\d+|v?\d+(\.\d+){2}")
_SCHEMA = FieldPath(("$schema",))


def version_fields(schemas: list[Schema]) -> tuple[FieldPath, ...]:
    """Those whose values differ between the versions, and that are plainly about them."""
    shallow = takewhile(lambda one: len(one[0]) <= _MAX_DEPTH, fields(schemas[-1].root))
    places = [FieldPath(steps) for steps, _ in shallow if EACH not in steps]
    places.sort(key=lambda field: field == _SCHEMA)
    for minor in filter(_is_minor, places):
        stem = [word for word in words(minor.steps[-1]) if word != "minor"]
        for major in (one for one in places if one.steps[:-1] == minor.steps[:-1]):
            is_its_major = [word for word in words(major.steps[-1]) if word != "major"] == stem
            if is_its_major and _tell_apart(schemas, major, minor):
                return major, minor
    found = [field for field in places if _is_marker(schemas, field)]
    # A further one that is a constant would reject every adapted payload, unless it is rewritten.
    return tuple(
        field
        for field in found
        if field is found[0]
        or any(_constant(one.root.at(field.steps)) is not None for one in schemas)
    )


def marker_value(schema: Schema, field: FieldPath) -> Any:
    """What the schema shows a payload of its version to have there, or None."""
    shape = schema.root.at(field.steps)
    if shape is None or (constant := _constant(shape)) is not None:
        return shape and constant
    if field == _SCHEMA:
        root = next(iter(schema.origins.values()))
        shown = [root.get("$id") or root.get("id")]
    elif _is_minor(field):
        shown = [shape.annotation("minimum")]
    else:
        examples = shape.annotation("examples")
        shown = examples if isinstance(examples, list) else [shape.annotation("default")]
    return (
        shown[0] if len(shown) == 1 and _is_scalar(shown[0]) and shape.accepts(shown[0]) else None
    )


def written_marker(
    values: list[Any], name: str, schema: Schema, parts: tuple[FieldPath, ...]
) -> Any:
    """A version's `marker`, or None where its schema or its name gives each part."""
    shapes = (schema.root.at(part.steps) for part in parts)
    if all(
        shape is None or value in (None, name) or shape.constants == [value]
        for shape, value in zip(shapes, values, strict=True)
    ):
        return None
    values = [name if value is None else value for value in values]
    return values[0] if len(values) == 1 else values


def name_of(values: list[Any]) -> str | None:
    """The name that its marker gives a version: `1.6`, or `4.5` for two numbers."""
    if len(values) > 1 and all(type(value) is int for value in values):
        return ".".join(map(str, values))
    return next(
        (str(value) for value in values if value is not None and "/" not in str(value)), None
    )


def _is_marker(schemas: list[Schema], field: FieldPath) -> bool:
    having = [one for one in schemas if one.root.at(field.steps)]
    constants = [_constant(one.root.at(field.steps)) for one in having]
    if not _tell_apart(schemas, field):
        return False
    if not _ABOUT_VERSIONS.search(str(field.steps[-1])):
        return len(having) > 1 and all(_NUMBERED.fullmatch(str(one)) for one in constants)
    if field == _SCHEMA:
        return any(constants)
    # Examples also differ for the version of some product, so a name must bear them out.
    return (len(having) > 1 and not _OF_A_FORMAT.isdisjoint(words(field.steps[-1]))) or all(
        constant is not None or _is_named_for(schema, marker_value(schema, field))
        for schema, constant in zip(having, constants, strict=True)
    )


def _is_named_for(schema: Schema, value: Any) -> bool:
    root = next(iter(schema.origins.values()))
    names = f"{root.source.document.path.name} {root.get('$id')} {root.get('title')}"
    return isinstance(value, str) and bool(
        re.search(rf"(?<![\d.]){re.escape(value)}(?!\.?\d)", names)
    )


def _tell_apart(schemas: list[Schema], *parts: FieldPath) -> bool:
    """Whether each version that has the fields shows values for them that no other does."""
    having = [one for one in schemas if any(one.root.at(part.steps) for part in parts)]
    values = [[marker_value(schema, part) for part in parts] for schema in having]
    return all(None not in one for one in values) and len({*map(identity, values)}) == len(values)


def _is_minor(field: FieldPath) -> bool:
    return "minor" in words(field.steps[-1])


def _is_scalar(value: Any) -> bool:
    return type(value) in (str, int, float)


def _constant(shape: Shape | None) -> Any:
    """The one value that it allows, or None."""
    if shape is None:
        return None
    values = [*{identity(one): one for one in shape.constants or () if _is_scalar(one)}.values()]
    if shape.annotation("minimum") == shape.annotation("maximum") and not values:
        return shape.annotation("minimum")
    return values[0] if len(values) == 1 else None
