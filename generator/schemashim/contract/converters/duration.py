"""`duration`: 300 and "5m", or "PT5M"."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair, rounding
from schemashim.contract.cursor import Cursor
from schemashim.contract.spec import Spec
from schemashim.runtime.convert.durations import duration_to_text, text_to_duration
from schemashim.runtime.values import Object
from schemashim.schema.kinds import NUMBERS


class _DurationOptions(Spec):
    unit: Literal["nanoseconds", "microseconds", "milliseconds", "seconds", "minutes", "hours"]
    text: Literal["go", "iso"]


@dataclass(frozen=True)
class Duration(Converter):
    name = "duration"
    unit: str
    style: str

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        spec = place.read(_DurationOptions, options or {})
        return cls(spec.unit, spec.text) if spec else None

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        return {"type": "number"}, {"type": "string"}

    def join(self, pair: FieldPair) -> Conversion:
        options = {"unit": self.unit, "style": self.style}
        text = "a duration such as " + ("1h5m" if self.style == "go" else "PT1H5M")
        if pair.starts_from(NUMBERS, {"string"}):
            return Conversion(
                duration_to_text,
                f"from {self.unit} to {text}",
                options,
                produces={"type": "string"},
                rejects="a part of a nanosecond" if "fraction" in pair.source_kinds else None,
            )
        fractions = "fraction" in pair.target_kinds
        outcome = rounding(
            pair, f"a duration finer than {'a double' if fractions else f'whole {self.unit}'}"
        )
        return Conversion(
            text_to_duration,
            f"from {text} to {self.unit}",
            options | {"fractions": fractions, "lossy": pair.lossy},
            produces={"type": "number" if fractions else "integer"},
            rejects="; ".join(filter(None, [f"text that is not {text}", outcome.get("rejects")])),
            loses=outcome.get("loses"),
            respells="a duration's units",
        )
