"""`epoch`: 1700000000 and "2023-11-14T22:13:20Z"."""

from dataclasses import dataclass
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair, Misfit, rounding
from schemashim.contract.cursor import Cursor
from schemashim.runtime.convert.times import epoch_to_text, text_to_epoch
from schemashim.runtime.values import Object
from schemashim.schema.kinds import NUMBERS

_PER_SECOND = {"seconds": None, "milliseconds": 1000}


@dataclass(frozen=True)
class Epoch(Converter):
    name = "epoch"
    unit: str

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        if isinstance(options, str) and options in _PER_SECOND:
            return cls(options)
        place.refuse("epoch needs a unit", "Write {epoch: seconds} or {epoch: milliseconds}.")
        return None

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        return {"type": "number"}, {"type": "string"}

    def join(self, pair: FieldPair) -> Conversion:
        to_text = pair.starts_from(NUMBERS, {"string"})
        text_side = pair.target if to_text else pair.source
        if text_side.annotation("format") in ("date", "time", "duration"):
            raise Misfit("its text is a date with a time, as `format: date-time` has")
        options = {"per_second": _PER_SECOND[self.unit]}
        if to_text:
            return Conversion(
                epoch_to_text,
                f"from Unix {self.unit} to RFC 3339 text in UTC",
                options,
                produces={"type": "string", "format": "date-time"},
                rejects="a time outside the years 1 to 9999",
            )
        fractions = "fraction" in pair.target_kinds
        finest = "a double" if fractions else f"whole {self.unit}"
        # Checking the minimum during the conversion saves validating the whole result again.
        numbers = pair.target.of_kind("integer")
        minima = [node["minimum"] for node in numbers[0].nodes if "minimum" in node]
        bound = {"minimum": max(minima)} if minima and len(numbers) == 1 else {}
        outcome = rounding(pair, f"a time finer than {finest}, or a leap second")
        faults = ["text that is not an RFC 3339 time", outcome.get("rejects")]
        faults += [f"a time before {minimum}" for minimum in bound.values()]
        return Conversion(
            text_to_epoch,
            f"from RFC 3339 text to Unix {self.unit}",
            options | {"fractions": fractions, "lossy": pair.lossy} | bound,
            produces={"type": "number" if fractions else "integer", **bound},
            rejects="; ".join(filter(None, faults)),
            loses=outcome.get("loses"),
            respells="a time's offset",
        )
