"""`wrap`: "A" and ["A"], or [{"text": "A", "language": "en"}]."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import Field

from schemashim.contract.constants import read_constant
from schemashim.contract.converters.base import Conversion, Converter, FieldPair, Misfit
from schemashim.contract.cursor import Cursor
from schemashim.contract.spec import Spec, Text
from schemashim.contract.variables import Param, Sibling
from schemashim.runtime.convert.lists import unwrap, wrap
from schemashim.runtime.paths import EACH
from schemashim.runtime.values import Object
from schemashim.schema.kinds import overlap
from schemashim.schema.shape import Shape


class _WrapOptions(Spec):
    key: Text
    beside: dict[str, Any] = Field({}, alias="with")


@dataclass(frozen=True)
class Wrap(Converter):
    name = "wrap"
    can_change_meaning = False
    key: str | None = None
    beside: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        if options is None:
            return cls()
        spec = place.read(_WrapOptions, options)
        if spec is None:
            return None
        if spec.key in spec.beside:
            place.refuse(f"{spec.key} is both the key and in `with`", "Remove it from `with`.")
            return None
        beside = {k: read_constant(place / "with" / k, value) for k, value in spec.beside.items()}
        return cls(spec.key, beside)

    @property
    def constants(self) -> list[Any]:
        return list(self.beside.values())

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        fields: Object = {key: {} for key in (self.key, *self.beside) if key}
        element = {"type": "object", "properties": fields} if self.key else {}
        return {}, {"type": "array", "items": element}

    def join(self, pair: FieldPair) -> Conversion:
        wraps = _list_depth(pair.source) < _list_depth(pair.target)
        value, wrapper = (pair.source, pair.target) if wraps else (pair.target, pair.source)
        self._require_fit(value, wrapper)
        options = {"key": self.key, "beside": self.beside or None}
        holder = f"a list of one{f' object, as {self.key}' if self.key else ''}"
        shapes = {
            constant.name: shape
            for key, constant in self.beside.items()
            if isinstance(constant, Param) and (shape := wrapper.at((EACH, key)))
        }
        if wraps:
            return Conversion(wrap, f"into {holder}", options, param_shapes=shapes)
        drops = bool(self.key) and pair.drops_keys_beside(self.key, *self.beside)
        loses = "undeclared keys of the element are dropped" if drops else None
        matching = f" with the right {', '.join(self.beside)}" if self.beside else ""
        return Conversion(
            unwrap,
            f"out of {holder}",
            options | {"lossy": pair.lossy, "drop_keys": drops},
            rejects=f"a list without {'an' if pair.lossy else 'exactly one'} element{matching}",
            loses="all but the first matching value is left out" if pair.lossy else loses,
            param_shapes=shapes,
        )

    def _require_fit(self, value: Shape, wrapper: Shape) -> None:
        if wrapper.kinds - {"null"} != {"array"} or _list_depth(value) == _list_depth(wrapper):
            raise Misfit("it joins a value and a list of such values")
        inner = wrapper.at((EACH, self.key) if self.key else (EACH,))
        if self.key and inner is None:
            raise Misfit(f"the list's elements have no field {self.key}")
        if inner and not overlap(value.kinds, inner.kinds):
            raise Misfit("the value and the list's elements share no type")
        for key, constant in self.beside.items():
            shape = wrapper.at((EACH, key))
            if shape is None:
                raise Misfit(f"the list's elements have no field {key}")
            if not isinstance(constant, Param | Sibling) and not shape.accepts(constant):
                raise Misfit(f"{key} cannot be {json.dumps(constant)}")
        for variant in (wrapper.child(EACH) or wrapper).of_kind("object") if self.key else ():
            if unfilled := [key for key in variant.required if key not in (self.key, *self.beside)]:
                raise Misfit(f"the list's elements require {unfilled[0]}, which `with` lacks")


def _list_depth(shape: Shape | None, passed: tuple[Shape, ...] = ()) -> int:
    if shape is None or shape in passed or shape.kinds - {"null"} != {"array"}:
        return 0
    return 1 + _list_depth(shape.child(EACH), (*passed, shape))
