"""The four slots in which pydantic keeps the state of a model.

The builder fills those with the values. Few programs read the other two, which are filled on
demand: a set of the present fields for each object would take more memory than the fields do.
"""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from .values import ABSENT

_SLOTS = vars(BaseModel)

# A frozen model refuses assignment, but its slots do not.
set_values = _SLOTS["__dict__"].__set__
set_extra = _SLOTS["__pydantic_extra__"].__set__


def _on_demand(name: str, make: Callable[[BaseModel], Any]) -> property:
    slot = _SLOTS[name]

    def read(model: BaseModel) -> Any:
        try:
            return slot.__get__(model)
        except AttributeError:
            slot.__set__(model, value := make(model))
            return value

    return property(read, slot.__set__)


def _present_names(model: BaseModel) -> set[str]:
    names = {name for name, value in vars(model).items() if value is not ABSENT}
    names.update(model.__pydantic_extra__ or ())
    return names


FIELDS_SET = _on_demand("__pydantic_fields_set__", _present_names)
PRIVATE = _on_demand("__pydantic_private__", lambda model: None)


def may_have_unset_values(model: BaseModel) -> bool:
    """No value can have been marked as unset while the set of fields is still to be made."""
    try:
        _SLOTS["__pydantic_fields_set__"].__get__(model)
    except AttributeError:
        return False
    return True
