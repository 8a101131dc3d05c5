"""The attribute that a model has for each key of a payload."""

from collections.abc import Iterable

from pydantic import BaseModel

from schemashim.source.names import RESERVED_TYPE_NAMES, Namespace

_NOT_ATTRIBUTES = RESERVED_TYPE_NAMES | {"bool", "dict", "float", "int", "list", "str"}
_NOT_ATTRIBUTES |= {*dir(BaseModel), *dir(type(BaseModel))}


def attribute_names(keys: Iterable[str]) -> dict[str, str]:
    return Namespace(_NOT_ATTRIBUTES).claim_all(keys)
