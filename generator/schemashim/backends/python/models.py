"""The pydantic class of a type."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from schemashim.backends.python.annotations import annotation
from schemashim.backends.python.attributes import attribute_names
from schemashim.backends.python.hints import DIGITS_HINT, type_hints
from schemashim.backends.python.syntax import docstring
from schemashim.ir.types import Field, Reference, Type
from schemashim.source.memo import Memo


def field_hints(types: Iterable[Type], memo: Memo) -> dict[Reference, list[str]]:
    """The hint of each field of each object, for all versions at once."""
    objects = [one for one in types if not one.is_value]
    hints = iter(type_hints([field.outline for one in objects for field in one.fields], memo))
    return {Reference(one.version, one.name): [*islice(hints, len(one.fields))] for one in objects}


def value_class(one: Type) -> str:
    hint = annotation(one.fields[0].outline, str, digits=DIGITS_HINT)
    return f"class {one.name}(ValueModel[{hint}]):\n    pass"


def model_class(one: Type, hints: list[str], parent: str, inherited: Iterable[Field]) -> str:
    attributes = attribute_names(field.key for field in (*inherited, *one.fields))
    body = [*_described(one.description)]
    for field, hint in zip(one.fields, hints, strict=True):
        body += [_declaration(field, attributes[field.key], hint), *_described(field.description)]
    return "\n    ".join([f"class {one.name}({parent}):", *(body or ["pass"])])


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
