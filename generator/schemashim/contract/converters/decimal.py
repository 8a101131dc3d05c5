"""`decimal`: 1500 and "15.00"."""

from dataclasses import dataclass
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair, rounding
from schemashim.contract.cursor import Cursor
from schemashim.runtime.convert.numbers import decimal_to_int, int_to_decimal
from schemashim.runtime.values import Object
from schemashim.schema.kinds import NUMBERS
from schemashim.source.yaml_values import plain

_MAX_PLACES = 100


@dataclass(frozen=True)
class Decimal(Converter):
    name = "decimal"
    places: int

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        places = plain(options)
        if type(places) is int and 0 <= places <= _MAX_PLACES:
            return cls(places)
        place.refuse(f"decimal needs 0 to {_MAX_PLACES} places", "Write it as in {decimal: 2}.")
        return None

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        return {"type": "integer"}, {"type": "string"}

    def join(self, pair: FieldPair) -> Conversion:
        options = {"places": self.places, "lossy": pair.lossy}
        if pair.starts_from(NUMBERS, {"string"}):
            return Conversion(
                int_to_decimal,
                f"from an integer to decimal text with {self.places} places",
                options,
                produces={"type": "string"},
                **rounding(pair, "a fraction", possible="fraction" in pair.source_kinds),
            )
        outcome: dict[str, Any] = {"rejects": "text that is not a decimal number"}
        too_fine = f"text that is not a decimal number of {self.places} places"
        return Conversion(
            decimal_to_int,
            f"from decimal text to an integer, times 10^{self.places}",
            options,
            produces={"type": "integer"},
            respells="leading or trailing zeros",
            **outcome | rounding(pair, "a finer amount" if pair.lossy else too_fine),
        )
