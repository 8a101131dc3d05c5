"""`entries`: a map such as {"a": 1}, and a list such as [{"id": "a", "count": 1}]."""

from dataclasses import dataclass
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair, Misfit
from schemashim.contract.cursor import Cursor
from schemashim.contract.spec import Spec, Text
from schemashim.runtime.convert.lists import entries_to_map, map_to_entries
from schemashim.runtime.paths import EACH, Steps, join, split
from schemashim.runtime.values import Object
from schemashim.schema.kinds import overlap
from schemashim.schema.shape import Shape


class _EntriesOptions(Spec):
    key: Text
    value: Text | None = None


@dataclass(frozen=True)
class Entries(Converter):
    name = "entries"
    can_change_meaning = False
    key: Steps
    value: Steps
    """The entry's field for the value. If empty, the value's fields are merged into the entry."""

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        spec = place.read(_EntriesOptions, options or {})
        if spec is None:
            return None
        key, value = split(spec.key), split(spec.value) if spec.value else ()
        if (
            key[1:] in ((), (EACH,))
            and len(value) < 2
            and len({key[0], *value, EACH}) == 2 + len(value)
        ):
            return cls(key, value)
        mend = "Write it as in {key: id, value: count} or {key: ids.*, value: count}."
        place.refuse("key and value must be two fields of an entry", mend)
        return None

    @property
    def usual_sides(self) -> tuple[Object, Object]:
        fields: Object = {str(name): {} for name in self.value}
        fields[str(self.key[0])] = {"type": "array", "items": {}} if len(self.key) == 2 else {}
        return {"type": "object"}, {"type": "array", "items": {"properties": fields}}

    def join(self, pair: FieldPair) -> Conversion:
        to_list = pair.starts_from({"object"}, {"array"})
        self._require_fit(*((pair.source, pair.target) if to_list else (pair.target, pair.source)))
        value = next(iter(self.value), None)
        options = {"key": self.key[0], "value": value, "listed": len(self.key) == 2}
        entries = f"a list of entries with {self.key[0]} and {value or 'the fields of the value'}"
        if to_list:
            misfit = f"a value that is not an object, or that has the key {self.key[0]} itself"
            rejects = None if value else misfit
            return Conversion(map_to_entries, f"from a map to {entries}", options, rejects=rejects)
        drops = bool(value) and pair.drops_keys_beside(self.key[0], value)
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
            raise Misfit(f"the map's values and {join(self.value) or 'the entries'} share no type")
        if values and not self.value:
            ours, theirs = values.children().keys(), value.children().keys() - {self.key[0]}
            if lone := sorted(map(str, (ours ^ theirs) - {EACH})):
                raise Misfit(
                    f"only one of the map's values and the entries has the field {lone[0]}"
                )
