"""Reads the annotations of generated models."""

import sys
from inspect import get_annotations
from types import SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from .values import ABSENT


class ParsedDigits:
    """Marks an `int` that is a string on the wire."""


def hints_of(model: type[BaseModel]) -> dict[str, Any]:
    """The evaluated annotation of each field, by its attribute's name."""
    if model.__pydantic_root_model__:
        return {"root": model.model_fields["root"].rebuild_annotation()}
    # Evaluate the hints of the class and its direct base only. pydantic's own bases are slow.
    hints: dict[str, Any] = {}
    for owner in (model.__mro__[1], model):
        own = SimpleNamespace(__annotations__=get_annotations(owner))
        hints |= get_type_hints(own, vars(sys.modules[owner.__module__]), include_extras=True)
    return hints


def choices_of(hint: Any) -> list[Any]:
    """The types that a present value may have."""
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return [member for member in members if member is not ABSENT]
