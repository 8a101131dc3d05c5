"""`flatten`: [{"cells": [1]}, {"cells": [2]}] and [1, 2]."""

from dataclasses import dataclass, replace
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair
from schemashim.contract.cursor import Cursor
from schemashim.contract.model import Rule
from schemashim.runtime.convert.lists import flatten, nest
from schemashim.runtime.paths import EACH
from schemashim.runtime.values import Object
from schemashim.schema.paths import through_last_star


@dataclass(frozen=True)
class Flatten(Converter):
    name = "flatten"
    can_change_meaning = False
    key: str | None = None
    """The key of the inner list in each outer element, or None if the elements are lists."""
    is_old_nested: bool | None = None

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        if options is None:
            return cls()
        place.refuse("flatten has no options", "Write `convert: flatten`.")
        return None

    def on_lists(self, rule: Rule) -> Rule | None:
        """Rewrite a rule to link the outer list and the flat list. None if its paths do not fit."""
        if len(rule.old) != 1 or len(rule.new) != 1:
            return None
        extra = rule.old[0].steps.count(EACH) - rule.new[0].steps.count(EACH)
        nested = rule.old[0] if extra > 0 else rule.new[0]
        outer = through_last_star(nested.steps)
        rest = nested.steps[len(outer) :]
        if abs(extra) != 1 or len(rest) > 1:
            return None
        paths = (replace(nested, steps=outer[:-1]),)
        rule = replace(rule, converter=Flatten(str(rest[0]) if rest else None, extra > 0))
        return replace(rule, old=paths) if extra > 0 else replace(rule, new=paths)

    def flattens(self, up: bool) -> bool:
        return up == self.is_old_nested

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        return {"type": "array"}, {"type": "array"}

    def join(self, pair: FieldPair) -> Conversion:
        pair.starts_from({"array"}, {"array"})
        if not self.flattens(pair.up):
            return Conversion(nest, "by nesting it in one outer element", {"key": self.key})
        return Conversion(
            flatten,
            "into one flat list",
            {"key": self.key, "lossy": pair.lossy},
            rejects=None if pair.lossy else "several outer elements",
            loses="which outer element each came from" if pair.lossy else None,
            respells="an empty parent",
        )
