"""`join`: ["a", "b"] and "a,b"."""

import json
from dataclasses import dataclass
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair, Misfit
from schemashim.contract.cursor import Cursor
from schemashim.runtime.convert.texts import join_texts, split_text
from schemashim.runtime.paths import EACH
from schemashim.runtime.values import Object


@dataclass(frozen=True)
class Join(Converter):
    name = "join"
    can_change_meaning = False
    separator: str

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        if isinstance(options, str) and options:
            return cls(options)
        place.refuse("join needs a separator", 'Write it as in {join: ","}.')
        return None

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        return {"type": "array"}, {"type": "string"}

    def join(self, pair: FieldPair) -> Conversion:
        joins = pair.starts_from({"array"}, {"string"})
        elements = (pair.source if joins else pair.target).child(EACH)
        if elements and "string" not in elements.kinds:
            raise Misfit("the list's elements must be text")
        options, shown = (
            {"separator": self.separator},
            json.dumps(self.separator, ensure_ascii=False),
        )
        if joins:
            return Conversion(
                join_texts,
                f"from a list to text that is joined by {shown}",
                options,
                produces={"type": "string"},
                rejects="an element with the separator in it, or a lone empty one",
            )
        return Conversion(
            split_text,
            f"from text that is joined by {shown} to a list",
            options,
            produces={"type": "array", "items": {"type": "string"}},
        )
