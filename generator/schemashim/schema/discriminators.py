"""Works out the tag values of each branch of an OpenAPI `discriminator`.

A discriminator stands beside a union, or on a base whose subtypes include it through `allOf`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from schemashim.schema.library import Library
from schemashim.schema.resources import Location
from schemashim.source.findings import Findings, Refused, refusal

_INLINE = [("oneOf",), ("anyOf",)]
_NAMED = [("schemas",), ("definitions",), ("$defs",)]
_SCALAR = re.compile(r"true|false|-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?")


@dataclass(frozen=True)
class Tag:
    """The tag constraint to add to a branch. With no values, nothing is added."""

    key: str = ""
    values: tuple[Any, ...] = ()

    def added_to(self, branch: Any) -> Any:
        if not self.values:
            return branch
        allowed = {"const": self.values[0]} if len(self.values) == 1 else {"enum": [*self.values]}
        own = {"properties": {self.key: allowed}, "required": [self.key]}
        if isinstance(branch, dict) and branch.keys().isdisjoint(own):
            return branch | own
        return {"allOf": [branch], **own}


class Subtype(NamedTuple):
    location: Location
    is_base: bool
    """Whether the branch is this schema alone, without the choice among its own subtypes."""
    tag: Tag


class Discriminators:
    def __init__(self, library: Library, findings: Findings) -> None:
        self._library = library
        self._findings = findings
        self._parts: dict[Location, dict[Location, None]] = {}
        self._heirs: dict[Location, dict[Location, list[Location]]] = {}
        self._families: dict[Location, set[Location]] = {}

    def of_union(self, union: Location, keyword: str) -> list[Tag]:
        """A tag for each branch, by the union's discriminator or one that all branches inherit."""
        branches = _members(union, keyword)
        owner = union if _has_discriminator(union) else self._shared_base(branches)
        if owner is None:
            return [Tag()] * len(branches)
        values = self._values(owner, branches, frozenset({union}))
        return [self._tag(branch, _key(owner), values[branch]) for branch in branches]

    def implicit_tag(self, schema: Location) -> str | None:
        """Return the tag that a base or a subtype gets from its name, or None for other schemas."""
        return _name(schema) if any(map(_has_discriminator, self._all_parts(schema))) else None

    def subtypes(self, base: Location) -> list[Subtype]:
        """Return the branches of a base: its subtypes, and itself if a tag value is left for it."""
        heirs = self._heirs_of(base)
        if not heirs:
            return []
        key, mapping = _key(base), self._mapping(base)
        values = self._values(base, heirs, frozenset())
        taken = [value for own in values.values() for value in own]
        names = [name for name, at in mapping.items() if at == base] if mapping else [_name(base)]
        own = self._declared(base, key, frozenset()) or self._typed(names, [base], key)
        values[base] = [value for value in own if value not in taken]
        return [
            Subtype(
                at,
                _has_discriminator(at) and _key(at) == key and not _union(at),
                self._tag(at, key, own),
            )
            for at, own in values.items()
            if own
        ]

    def beyond_tags(self, owner: Location) -> dict[str, Any]:
        """What a discriminator says that the tags of its branches do not.

        A branch's own constants decide its tag, but a client goes by the mapping.
        """
        written = owner.get("discriminator")
        stated = written if isinstance(written, dict) else {"propertyName": written}
        found = {key: value for key, value in stated.items() if not key.startswith("x-")}
        if not isinstance(found.get("mapping"), dict) or "propertyName" not in found:
            return found
        mapping = self._mapping(owner)
        branches = _union(owner) or self._heirs_of(owner)
        values = self._values(owner, branches, frozenset({owner}))
        tags = [(_spelling(value), branch) for branch, own in values.items() for value in own]
        agreed = {tag for tag, branch in tags if mapping.get(tag) in self._aliases(branch)}
        unmapped = {tag: None for tag, branch in tags if tag != _name(self._aliases(branch)[-1])}
        entries = unmapped | found["mapping"]
        return found | {"mapping": {tag: to for tag, to in entries.items() if tag not in agreed}}

    def inherited_tags(self, schema: Location) -> dict[str, list[str]]:
        """The tags by which a subtype's bases know it, even where it is used without them."""
        if schema.pointer[-2:-1] not in _NAMED or not _members(schema, "allOf"):
            return {}
        return {
            _key(base): sorted(tag for tag, at in self._mapping(base).items() if at == schema)
            or [_name(schema)]
            for base in self._all_parts(schema)
            if base != schema and _has_discriminator(base)
        }

    def is_inherited(self, reference: Location, target: Location) -> bool:
        """Whether a `$ref` is the one by which a subtype includes its base."""
        if not target.resource.dialect.is_openapi or not _has_discriminator(target):
            return False
        if target not in self._families:
            members = _union(target) or self._heirs_of(target)
            self._families[target] = {
                part for member in members for part in self._all_parts(member)
            }
        return Location(reference.source, reference.pointer[:-1]) in self._families[target]

    def _values(
        self, owner: Location, branches: list[Location], seen: frozenset[Location]
    ) -> dict[Location, list[Any]]:
        """Return the tag values of each branch.

        These are its own constants if no other branch has them, and otherwise its keys in the
        mapping, or its name.
        """
        key = _key(owner)
        declared = {branch: self._declared(branch, key, seen) for branch in branches}
        uses = Counter(repr(value) for values in declared.values() for value in values)
        mapped: dict[Location, list[str]] = {branch: [] for branch in branches}
        by_target = {at: branch for branch in branches for at in self._aliases(branch)}
        for value, target in self._mapping(owner).items():
            # A mapping may name a subtype of a branch.
            if at := next((at for at in self._all_parts(target) if at in by_target), None):
                mapped[by_target[at]].append(value)
        inherited = self._declared(owner, key, seen | {owner})
        found: dict[Location, list[Any]] = {}
        for branch, own in declared.items():
            named = self._aliases(branch)[:2][-1]
            names = mapped[branch] or ([] if named.pointer[-2:-1] in _INLINE else [_name(named)])
            chosen = [value for value in own if _spelling(value) in names]
            if own and own != inherited and all(uses[repr(value)] == 1 for value in own):
                found[branch] = own
            else:
                found[branch] = chosen or own or self._typed(names, [branch, owner], key)
        return found

    def _typed(self, names: list[str], schemas: list[Location], key: str) -> list[Any]:
        """A mapping's keys are always text. Read them as JSON where the tag cannot be text."""
        if all(self._may_be_text(schema, key) for schema in schemas):
            return names
        return [json.loads(name) if _SCALAR.fullmatch(name) else name for name in names]

    def _may_be_text(self, schema: Location, key: str) -> bool:
        types = (inner.get("type") for inner in self._tag_schemas(schema, key))
        return all("string" in one for one in types if isinstance(one, str | list))

    def _tag_schemas(self, schema: Location, key: str) -> Iterator[Location]:
        for part in self._all_parts(schema):
            if isinstance(part.get("properties"), dict) and key in part.get("properties"):
                yield from self._all_parts(part / "properties" / key)

    def _declared(self, schema: Location, key: str, seen: frozenset[Location]) -> list[Any]:
        """Return the constants to which a schema limits the tag, if any."""
        lists = [
            [node["const"]] if "const" in node else node["enum"]
            for inner in self._tag_schemas(schema, key)
            if "const" in (node := inner.value) or isinstance(node.get("enum"), list)
        ]
        union = self._aliases(schema)[-1]
        if union not in seen and (branches := _union(union)):
            if _has_discriminator(union) and _key(union) == key:
                each = list(self._values(union, branches, seen | {union}).values())
            else:
                each = [self._declared(branch, key, seen | {union}) for branch in branches]
            if all(each):
                lists.append(list({repr(v): v for values in each for v in values}.values()))
        shortest, *others = sorted(lists, key=len) or [[]]
        return [v for v in shortest if all(v in other for other in others)] if others else shortest

    def _tag(self, branch: Location, key: str, values: list[Any]) -> Tag:
        lists = (part.get("required") for part in self._all_parts(branch))
        is_required = any(isinstance(keys, list) and key in keys for keys in lists)
        is_told = is_required and values == self._declared(branch, key, frozenset())
        is_object = self._aliases(branch)[-1].get("type") in (None, "object", ["object", "null"])
        return Tag(key, tuple(values)) if is_object and not is_told else Tag()

    def _mapping(self, owner: Location) -> dict[str, Location]:
        written = (owner / "discriminator").get("mapping")
        targets = {}
        for value, text in written.items() if isinstance(written, dict) else ():
            at = owner / "discriminator" / "mapping" / value
            if not isinstance(text, str):
                continue  # pydantic writes a nested union here, whose branches have constants.
            components = Location(owner.source, ()).follow("/components/schemas")
            try:
                is_name = components and components.get(text) is not None
                targets[value] = (
                    components / text if components and is_name else self._library.resolve(at)
                )
            except Refused:
                message = f"{text} names no schema, so it has no effect"
                self._findings.add(at.position, "warning", message, "Correct the mapping.")
        return targets

    def _shared_base(self, branches: list[Location]) -> Location | None:
        objects = [branch for branch in branches if branch.get("type") != "null"]
        for part in self._all_parts(objects[0]) if len(objects) > 1 else ():
            if _has_discriminator(part) and all(part in self._all_parts(at) for at in objects):
                return part
        return None

    def _heirs_of(self, base: Location) -> list[Location]:
        """Return the schemas that include a base, looking among its siblings and in its mapping."""
        heirs = [at for at in self._mapping(base).values() if base in self._all_parts(at)]
        if base.pointer[-2:-1] in _NAMED:
            folder = Location(base.source, base.pointer[:-1])
            if folder not in self._heirs:
                index = self._heirs[folder] = {}
                for at in (folder / name for name in folder.value):
                    is_wrapper = len(_members(at, "allOf")) == 1 and at.get("nullable") is True
                    for part in self._all_parts(at) if at.get("allOf") and not is_wrapper else ():
                        index.setdefault(part, []).append(at)
            heirs += self._heirs[folder].get(base, [])
        return [heir for heir in dict.fromkeys(heirs) if heir != base]

    def _aliases(self, schema: Location) -> list[Location]:
        """The schema, and each that its chain of `$ref`s leads to."""
        chain = [schema]
        while (
            chain[-1].get("$ref") and (at := self._library.resolve(chain[-1] / "$ref")) not in chain
        ):
            chain.append(at)
        return chain

    def _all_parts(self, schema: Location) -> dict[Location, None]:
        """The schema and all that it includes through `$ref` and `allOf`, nearest first."""
        if schema not in self._parts:
            found: dict[Location, None] = {}
            waiting = [schema]
            for part in waiting:
                if part not in found and isinstance(part.value, dict):
                    found[part] = None
                    waiting.extend(self._included(part))
            self._parts[schema] = found
        return self._parts[schema]

    def _included(self, schema: Location) -> Iterator[Location]:
        if schema.get("$ref"):
            yield self._library.resolve(schema / "$ref")
        yield from _members(schema, "allOf")


def _members(schema: Location, keyword: str) -> list[Location]:
    members = schema.get(keyword)
    return [schema / keyword / i for i in range(len(members))] if isinstance(members, list) else []


def _union(schema: Location) -> list[Location]:
    return _members(schema, "oneOf") or _members(schema, "anyOf")


def _has_discriminator(schema: Location) -> bool:
    return schema.get("discriminator") is not None


def _key(owner: Location) -> str:
    written = owner / "discriminator"
    key = written.get("propertyName") or written.value  # In Swagger 2 it is a plain string.
    if not isinstance(key, str):
        message = "a discriminator must name its property"
        raise refusal(written.position, "invalid_schema", message, "Give it a `propertyName`.")
    return key


def _spelling(value: Any) -> str:
    """The key by which a mapping names a tag value."""
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _name(schema: Location) -> str:
    own = schema.pointer[-1] if schema.pointer else schema.source.document.path.stem
    return str(schema.get("x-discriminator-value") or schema.get("x-ms-discriminator-value") or own)
