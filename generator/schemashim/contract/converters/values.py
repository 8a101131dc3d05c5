"""`values`: a table of old and new values."""

import json
from dataclasses import dataclass
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair, Prepared
from schemashim.contract.cursor import Cursor
from schemashim.runtime.convert.tables import ValueTable, translate
from schemashim.runtime.values import identity
from schemashim.schema.shape import Shape
from schemashim.source.yaml_values import plain


@dataclass(frozen=True)
class Values(Converter):
    name = "values"
    pairs: list[list[Any]]

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        pairs = plain(options)
        is_table = pairs and isinstance(pairs, list)
        if is_table and all(isinstance(row, list) and len(row) == 2 for row in pairs):
            return cls(pairs)
        place.refuse("values needs pairs of old and new", "Write it as in [[0, false], [1, true]].")
        return None

    def oriented(self, up: bool) -> list[list[Any]]:
        return self.pairs if up else [pair[::-1] for pair in self.pairs]

    def merges(self, up: bool) -> bool:
        """Whether two values become one."""
        first = {identity(source): identity(target) for source, target in self.oriented(up)[::-1]}
        return len(set(first.values())) < len(first)

    def impossible_value(self, old: Shape, new: Shape) -> str | None:
        """Return an error message if the table lists a value that its field cannot have."""
        for side, (age, shape) in enumerate((("old", old), ("new", new))):
            if values := [pair[side] for pair in self.pairs if not shape.accepts(pair[side])]:
                return f"the table lists {json.dumps(values[0])}, which the {age} field cannot be"
        return None

    def join(self, pair: FieldPair) -> Conversion:
        pairs = self.oriented(pair.up)
        table = {identity(source): target for source, target in pairs[::-1]}
        values = [True, False] if pair.source.kinds == {"boolean"} else pair.source.constants
        may_clash = any(identity(to) not in table and pair.source.accepts(to) for _, to in pairs)
        shown = ", ".join(f"{json.dumps(a)} to {json.dumps(b)}" for a, b in pairs[:6])
        if len(pairs) > 6:
            shown += " and more"
        clash = "an unlisted value that the table's other side lists" if may_clash else None
        merges = self.merges(pair.up) or (pair.lossy and may_clash)
        return Conversion(
            translate,
            f"by table: {shown}",
            {"table": Prepared(ValueTable, (pairs,)), "lossy": pair.lossy},
            produces=None
            if values is None
            else {"enum": [table.get(identity(v), v) for v in values]},
            rejects=None if pair.lossy else clash,
            loses="several values become one" if merges else None,
            sees_null=True,
        )
