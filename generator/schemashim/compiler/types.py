"""Merges the outlines of the versions into one table, in which each type stands once."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from schemashim.compiler.outline import Outline
from schemashim.contract.model import Version
from schemashim.ir.types import Field, Reference, Type, referred
from schemashim.schema.graph import digests
from schemashim.source.names import identifier

_MIN_SHARED, _MAX_OWN = 8, 8
"""A base is worth its lines if it has this many fields, and leaves each type at most this many."""


class TypeTable:
    def __init__(self, versions: list[Version], outlines: dict[str, Outline]) -> None:
        self.names: dict[str, dict[str, Reference]] = {}
        """For each version, its types by their names there."""
        self._outlines = outlines
        self._newest = versions[-1].name
        self._types: dict[str, Type] = {}
        self._digests: dict[str, dict[str, str]] = {}
        """For each version, the key in `_types` of each of its types."""
        for version in versions:
            self._add(version, outlines[version.name])
        self.types = tuple(self._with_bases())

    def _add(self, version: Version, outline: Outline) -> None:
        def unversioned(name: str) -> str:
            return name.replace(outline.root_name, "")

        def label(one: Type) -> str:
            fields = [_described(field, unversioned) for field in one.fields]
            # The payload's own model also answers for its version's copies and retirement.
            whole = [version.scoped_copies, version.retired] if one.pointers == ("",) else None
            return repr([unversioned(one.name), fields, outline.fingerprints[one.name], whole])

        edges = {
            one.name: [name for field in one.fields for name in referred(field.outline)]
            for one in outline.types
        }
        found = digests(edges, {one.name: label(one) for one in outline.types})
        self._digests[version.name] = found
        self.names[version.name] = {}
        for one in outline.types:
            first = self._types.get(found[one.name])
            self._types[found[one.name]] = own = _reworded(first, one) if first else one
            self.names[version.name][one.name] = Reference(own.version, own.name)

    def _with_bases(self) -> Iterator[Type]:
        """Types of one name in neighbouring versions get a base with the fields that they share."""
        families: dict[object, list[str]] = {}
        for key, one in self._types.items():
            name = one.name.replace(self._outlines[one.version].root_name, "")
            families.setdefault((name, one.is_value, one.is_parsed), []).append(key)
        bases: dict[str, Type] = {}
        for family in (one for one in families.values() if len(one) > 1):
            # The newest version is the one that people edit. It may use a base but never shapes
            # one, so that an edit leaves the modules of the older versions alone.
            older = [key for key in family if self._types[key].version != self._newest]
            for run, shared in self._runs(older):
                first = self._types[run[0]]
                name = self._outlines[first.version].namespace.claim_numbered(f"{first.name}Fields")
                keys = {key for key, _ in shared}
                fields = tuple(field for field in first.fields if field.key in keys)
                newest = [k for k in family if k not in older and shared <= self._shareable(k)]
                bases |= dict.fromkeys(
                    [*run, *newest], Type(name, first.version, fields, is_parsed=first.is_parsed)
                )
        for key, one in self._types.items():
            if (base := bases.get(key)) is None:
                yield one
                continue
            if base.version == one.version:
                yield base
            own = tuple(
                field for field in one.fields if all(field.key != f.key for f in base.fields)
            )
            yield replace(one, fields=own, base=Reference(base.version, base.name))

    def _runs(self, family: list[str]) -> Iterator[tuple[list[str], set[tuple[str, str]]]]:
        """Each series of types that is worth a base, with the fields that they all have."""
        run: list[str] = []
        shared: set[tuple[str, str]] = set()
        for key in family:
            own = self._shareable(key)
            common = shared & own
            sizes = (len(self._types[member].fields) for member in [*run, key])
            if len(common) >= _MIN_SHARED and max(sizes) - len(common) <= _MAX_OWN:
                run, shared = [*run, key], common
                continue
            if len(run) > 1:
                yield run, shared
            run, shared = [key], own
        if len(run) > 1:
            yield run, shared

    def _shareable(self, key: str) -> set[tuple[str, str]]:
        """A type's fields, less those whose attribute names depend on the rest of the class."""
        one = self._types[key]
        # In terms that hold across versions.
        fields = {f.key: _described(f, self._digests[one.version].__getitem__) for f in one.fields}
        return {
            (name, field)
            for name, field in fields.items()
            if identifier(name) == name and f"{name}_" not in fields
        }


def _reworded(first: Type, later: Type) -> Type:
    """The newest wording stands for all versions of a type."""
    fields = (
        old if old.description == new.description else replace(old, description=new.description)
        for old, new in zip(first.fields, later.fields, strict=True)
    )
    return replace(
        first,
        fields=tuple(fields),
        description=later.description,
        is_parsed=first.is_parsed or later.is_parsed,
    )


def _described(field: Field, rename: Callable[[str], str]) -> str:
    text = repr((field.key, field.required, field.outline))
    if "$ref" not in text:
        return text
    return repr((field.key, field.required, _renamed(field.outline, rename)))


def _renamed(part: Any, rename: Callable[[str], str]) -> Any:
    if isinstance(part, dict):
        return {k: rename(v) if k == "$ref" else _renamed(v, rename) for k, v in part.items()}
    return [_renamed(member, rename) for member in part] if isinstance(part, list) else part
