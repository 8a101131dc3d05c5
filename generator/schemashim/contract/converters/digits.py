"""`digits`: 1500 and "1500"."""

from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair, Misfit, rounding
from schemashim.contract.cursor import Cursor
from schemashim.runtime.convert.numbers import digits_to_int, int_to_digits
from schemashim.runtime.values import Object
from schemashim.schema.digits import digits_keywords
from schemashim.schema.kinds import NUMBERS
from schemashim.schema.proofs import covers


class Digits(Converter):
    name = "digits"
    can_change_meaning = False

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        if options is None:
            return cls()
        place.refuse(
            "the digits converter has no options", "State them in the field's `digits` note."
        )
        return None

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        return {"type": "integer"}, {"type": "string", **digits_keywords()}

    def join(self, pair: FieldPair) -> Conversion:
        to_text = pair.starts_from(NUMBERS, {"string"})
        policy = (pair.target if to_text else pair.source).digits
        if policy is None:
            raise Misfit("its string has no subschema of its own, to hold the digits policy")
        if not to_text:
            return Conversion(
                digits_to_int,
                "from a digit string to an integer",
                produces=_integers(policy),
                respells="leading zeros" if policy["leading_zeros"] else None,
            )
        fits = policy["max"] is not None and covers(_integers(policy), pair.source.as_schema)
        keywords = digits_keywords(policy["min"], policy["max"], policy["leading_zeros"])
        return Conversion(
            int_to_digits,
            "from an integer to a digit string",
            {"lossy": pair.lossy},
            produces={"type": "string", **keywords} if fits else None,
            **rounding(pair, "a fraction", possible="fraction" in pair.source_kinds),
        )


def _integers(policy: Object) -> Object:
    bounds = {"minimum": policy["min"], "maximum": policy["max"]}
    return {"type": "integer"} | {key: bound for key, bound in bounds.items() if bound is not None}
