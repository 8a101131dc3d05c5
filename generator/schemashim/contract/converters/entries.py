"""`entries`: {"a": 1} and [{"id": "a", "count": 1}]."""

from dataclasses import dataclass
from typing import Any, Self

from schemashim.backends.python.runtime.convert.lists import entries_to_map, map_to_entries
from schemashim.contract.converters.base import Conversion, Converter, FieldPair, Misfit
from schemashim.contract.cursor import Cursor
from schemashim.contract.spec import Spec, Text
from schemashim.core.paths import EACH, Steps, join, split
from schemashim.schema.kinds import overlap
from schemashim.schema.shape import Shape


class _Options(Spec):
    key: Text
    value: Text


@dataclass(frozen=True)
class Entries(Converter):
    name = "entries"
    can_change_meaning = False
    key: Steps
    value: Steps

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        spec = place.read(_Options, options or {})
        if spec is None:
            return None
        key, value = split(spec.key), split(spec.value)
        if key[1:] in ((), (EACH,)) and len(value) == 1 and len({key[0], value[0], EACH}) == 3:
            return cls(key, value)
        mend = "Write it as in {key: id, value: count} or {key: ids.*, value: count}."
        place.refuse("key and value must be two fields of an entry", mend)
        return None

    def join(self, pair: FieldPair) -> Conversion:
        to_list = pair.starts_from({"object"}, {"array"})
        self._require_fit(*((pair.source, pair.target) if to_list else (pair.target, pair.source)))
        options = {"key": self.key[0], "value": self.value[0], "listed": len(self.key) == 2}
        entries = f"a list of entries with {self.key[0]} and {self.value[0]}"
        if to_list:
            return Conversion(map_to_entries, f"from a map to {entries}", options)
        drops = pair.drops_keys_beside(self.key[0], self.value[0])
        loses = "undeclared keys of the entries are dropped" if drops else None
        misfit = "an entry with a repeated key, without exactly one key, or with other fields"
        return Conversion(
            entries_to_map,
            f"from {entries} to a map",
            options | {"lossy": pair.lossy, "drop_keys": drops},
            rejects=None if pair.lossy else misfit,
            loses=f"{misfit} is left out or cut down" if pair.lossy else loses,
        )

    def _require_fit(self, mapping: Shape, entries: Shape) -> None:
        key, value = entries.at((EACH, *self.key)), entries.at((EACH, *self.value))
        if key is None or value is None:
            raise Misfit(
                f"the entries have no field {join(self.key if key is None else self.value)}"
            )
        if "string" not in key.kinds:
            raise Misfit(f"{join(self.key)} must be text to serve as a key")
        values = mapping.child(EACH)
        if values and not overlap(values.kinds, value.kinds):
            raise Misfit(f"the map's values and {join(self.value)} share no type")
