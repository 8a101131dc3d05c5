"""What a model class knows of its schema."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, RootModel

from .builder import Build, model_builder
from .errors import ContractMismatch, Unrepresentable
from .inputs import as_json
from .judge import Judge
from .values import ARRAY


@dataclass(eq=False)
class Blueprint:
    """Validates and builds one model class."""

    model: type[BaseModel]
    judge: Judge[Any]
    pointers: tuple[str, ...]

    @cached_property
    def build(self) -> Build:
        """The function from valid data to the model."""
        if self.judge.copies and self.pointers == ("",):
            return self._build_with_originals
        return self.build_as_given

    @cached_property
    def build_as_given(self) -> Build:
        return model_builder(self.model)

    def _build_with_originals(self, data: Any, in_place: bool) -> Any:
        restored = data
        with suppress(Unrepresentable):  # The original's parent is not an object.
            restored = self.judge.with_originals(data)
        if restored is data or not self.holds(restored):
            return self.build_as_given(data, in_place)
        model = self.build_as_given(restored, False)  # An original shares its value with its copy.
        _unset_restored(model, data)
        return model

    def holds(self, data: Any) -> bool:
        return self.judge.part(*self.pointers).is_valid(data)

    def judge_and_build(self, value: Any) -> Any:
        if self.pointers == ("",):
            return self.build(self.judge.check_data(value), False)
        if not self.holds(data := as_json(value)):
            raise ContractMismatch(*self.judge.find_fault(*self.pointers)(data))
        return self.build(data, False)


def _unset_restored(built: Any, data: Any) -> None:
    """Mark the fields that the payload lacks as unset, so that a dump gives the payload back."""
    if isinstance(built, BaseModel):
        fields_set = built.model_fields_set  # Once it is made, a dump of this model heeds it.
        if isinstance(built, RootModel):
            _unset_restored(built.root, data)
            return
        for name, field in type(built).model_fields.items():
            if (key := field.alias or name) in data:
                _unset_restored(getattr(built, name), data[key])
            else:
                fields_set.discard(name)
    elif isinstance(data, (dict, *ARRAY)):
        for place in data if isinstance(data, dict) else range(len(data)):
            _unset_restored(built[place], data[place])
