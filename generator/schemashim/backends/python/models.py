"""The pydantic classes of a version's new types."""

from collections.abc import Iterator
from functools import lru_cache

from schemashim.backends.python.annotations import annotation
from schemashim.backends.python.attributes import attribute_names
from schemashim.backends.python.hints import DIGITS_HINT, type_hints
from schemashim.backends.python.syntax import docstring
from schemashim.ir.types import Field, Type
from schemashim.source.memo import Memo


def model_classes(
    types: list[Type], inherited: dict[str, list[str]], parents: dict[str, str], memo: Memo
) -> dict[str, str]:
    """The source of each class by its name.

    For each type with a base, `inherited` has the base's keys and `parents` its name in the module.
    """
    outlines = [field.outline for one in types if not one.is_value for field in one.fields]
    hints = iter(type_hints(outlines, memo))
    classes = {}
    for one in types:
        if one.is_value:
            hint = annotation(one.fields[0].outline, str, digits=DIGITS_HINT)
            parent, body = f"ValueModel[{hint}]", []
        else:
            parent = parents.get(one.name, "Model")
            body = [*_body(one, inherited.get(one.name, []), hints)]
        classes[one.name] = "\n    ".join([f"class {one.name}({parent}):", *(body or ["pass"])])
    return classes


def _body(one: Type, inherited: list[str], hints: Iterator[str]) -> Iterator[str]:
    attributes = attribute_names([*inherited, *(field.key for field in one.fields)])
    yield from _described(one.description)
    for field in one.fields:
        yield _declaration(field, attributes[field.key], next(hints))
        yield from _described(field.description)


def _declaration(field: Field, attribute: str, hint: str) -> str:
    alias = f"alias={field.key!r}" if attribute != field.key else None
    if field.required:
        return f"{attribute}: {hint} = Field({alias})" if alias else f"{attribute}: {hint}"
    if hint == "None" or hint.endswith(" | None"):
        hint = f"{hint.removesuffix('None')}ABSENT | None"
    else:
        hint = f"{hint} | ABSENT"
    default = f"Field(default=ABSENT, {alias})" if alias else "ABSENT"
    return f"{attribute}: {hint} = {default}"


@lru_cache(maxsize=4096)  # A large API repeats most of its descriptions.
def _described(description: str | None) -> tuple[str, ...]:
    return (docstring(description, width=None),) if description and description.strip() else ()
