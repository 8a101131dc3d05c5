"""`scale`: 19.99 and 1999."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair, Prepared, rounding
from schemashim.contract.cursor import Cursor
from schemashim.runtime.convert.numbers import scale
from schemashim.runtime.values import Object, exact
from schemashim.schema.kinds import NUMBERS
from schemashim.source.yaml_values import Typed, plain

_RATIO = re.compile(r"[1-9][0-9]{0,17}/[1-9][0-9]{0,17}")


@dataclass(frozen=True)
class Scale(Converter):
    name = "scale"
    factor: Fraction
    written: str

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        if isinstance(options, str) and _RATIO.fullmatch(options):
            return cls(Fraction(options), options)
        if isinstance(options, Typed) and plain(options):
            return cls(Fraction(exact(plain(options))), options.text)
        place.refuse("scale needs a number other than 0", "Write it as in {scale: 100}.")
        return None

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        return {"type": "number"}, {"type": "number"}

    def join(self, pair: FieldPair) -> Conversion:
        pair.starts_from(NUMBERS, NUMBERS)
        factor = self.factor if pair.up else 1 / self.factor
        fractions = "fraction" in pair.target_kinds
        always_whole = pair.source_kinds == {"integer"} and factor.denominator == 1
        outcome: dict[str, Any] = {"rejects": "a number of more than 4,000 digits"}
        inexact = "a result that no double holds" if fractions else "a result with a fraction"
        return Conversion(
            scale,
            f"by {'multiplying' if pair.up else 'dividing'} it by {self.written}",
            {
                "by": Prepared(Fraction, factor.as_integer_ratio()),
                "fractions": fractions,
                "lossy": pair.lossy,
            },
            produces={"type": "number" if fractions else "integer"},
            **outcome | rounding(pair, inexact, possible=not always_whole),
        )
