"""The part of a map of the fields that the middleware needs, to tell a caller its own names."""

from collections.abc import Iterator

from schemashim.ir.field_map import FieldMap, ObjectMap, ValueMap
from schemashim.runtime.paths import Steps, join
from schemashim.runtime.renamings import Renaming, TypeRenamings
from schemashim.source.names import Namespace


class RenamingsBuilder:
    def __init__(self, fields: FieldMap) -> None:
        self._values = fields.values
        self._namespace = Namespace()
        self._names: dict[int, str] = {}
        self._waiting: list[int] = []

    def name(self, number: int | None) -> str | None:
        """Of a value's entry. It has none unless some field inside it changes."""
        if number not in self._values:
            return None
        value = self._values[number]
        if value.converter and not value.objects:  # Rules still rename beneath an `after` hook.
            return None
        if value.content:
            return self.name(value.content.number)
        if number not in self._names:
            self._names[number] = self._namespace.claim_numbered(value.place or "payload")
            self._waiting.append(number)
        return self._names[number]

    def result(self) -> dict[str, TypeRenamings]:
        """The entries that were named, and all that they lead to."""
        entries = {}
        for number in self._waiting:  # The list grows.
            entries[self._names[number]] = self._entry(self._values[number])
        return dict(sorted(entries.items()))

    def _entry(self, value: ValueMap) -> TypeRenamings:
        found = [one for inner in value.objects for one in self._renamings(inner)]
        for member in filter(None, (value.elements, *(inner.entries for inner in value.objects))):
            found.append(Renaming("*", "*", self.name(member.number)))
        if value.branches:
            found.append(Renaming("", ""))
        return TypeRenamings(tuple(dict.fromkeys(found)), value.branch_names)

    def _renamings(self, inner: ObjectMap) -> Iterator[Renaming]:
        def path(steps: Steps) -> str:
            return join(steps[1:] if inner.is_boxed else steps)

        for field in inner.fields:
            name = self.name(field.value.number)
            for source in field.sources:
                yield from (Renaming(path(source), path(one), name) for one in field.targets)
        yield from (
            Renaming(path(one.path), None) for one in inner.removed if one.reason != "parent"
        )
        yield from (Renaming(None, path(steps)) for steps in inner.added)
