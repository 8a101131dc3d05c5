"""`text`: 4326 and "EPSG:4326"."""

import json
from dataclasses import dataclass
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair
from schemashim.contract.cursor import Cursor
from schemashim.runtime.convert.texts import from_template, into_template
from schemashim.runtime.values import Object
from schemashim.schema.shape import Shape


@dataclass(frozen=True)
class Template(Converter):
    name = "text"
    can_change_meaning = False
    prefix: str
    suffix: str

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        if isinstance(options, str) and options.count("{}") == 1:
            return cls(*options.split("{}"))
        place.refuse("text needs a template with one {}", 'Write it as in {text: "EPSG:{}"}.')
        return None

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        return {"type": "integer"}, {"type": "string"}

    def join(self, pair: FieldPair) -> Conversion:
        if pair.source_kinds == pair.target_kinds == {"string"}:
            old, new = (pair.source, pair.target) if pair.up else (pair.target, pair.source)
            fills = pair.up != (self._shows_in(old) and not self._shows_in(new))
        else:
            fills = pair.starts_from({"integer"}, {"string"})
        options = {"prefix": self.prefix, "suffix": self.suffix}
        template = json.dumps(f"{self.prefix}{{}}{self.suffix}", ensure_ascii=False)
        if fills:
            return Conversion(
                into_template,
                f"to text of the form {template}",
                options,
                produces={"type": "string"},
            )
        is_integer = pair.target_kinds == {"integer"}
        return Conversion(
            from_template,
            f"from text of the form {template}",
            options | {"integer": is_integer},
            produces={"type": "integer" if is_integer else "string"},
            rejects=f"text that is not {template}" + (" with an integer" if is_integer else ""),
        )

    def _shows_in(self, shape: Shape) -> bool:
        """Whether the shape's pattern or constants contain the template's text.

        Between two strings, the new field has the template unless only the old schema shows it.
        """
        texts = [
            str(shape.annotation("pattern")).replace("\\", ""),
            *map(str, shape.constants or ()),
        ]
        return any(self.prefix in text and self.suffix in text for text in texts)
