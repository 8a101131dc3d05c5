"""The types of each version: as they are in JSON, and with `digits` fields as numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from schemashim.backends.templates import fill
from schemashim.backends.typescript.syntax import (
    MAX_SAFE_INTEGER,
    Imports,
    block,
    comment,
    is_large,
    literal,
    namespace,
    property_name,
)
from schemashim.ir.program import Program, Version
from schemashim.ir.types import Field, Reference, Type, referred
from schemashim.runtime.values import Object

DIGITS = "x-digits"


def digits_type(outline: Object) -> str:
    """`number` where the bounds of a digit string allow it."""
    bounds = outline[DIGITS]["min"], outline[DIGITS]["max"]
    is_safe = all(bound is not None and abs(bound) <= MAX_SAFE_INTEGER for bound in bounds)
    return "number" if is_safe else "bigint"


def digits_in(outline: object) -> Iterator[Object]:
    """The outlines of digit strings, without following references."""
    if isinstance(outline, dict):
        yield from [outline] if DIGITS in outline else []
        inner = outline.get("items"), outline.get("additionalProperties"), *outline.get("anyOf", ())
        for one in inner:
            yield from digits_in(one)


def annotation(
    outline: Object | bool,
    name_of: Callable[[str], str],
    *,
    parsed: bool = False,
    anything: str = "unknown",
    exact: bool = True,
) -> str:
    """Without `exact`, an enum has the type of its values."""

    def choices(one: Object | bool) -> list[str]:
        if one is True or not one:
            return [anything]
        if "$ref" in one:
            return [name_of(one["$ref"])]
        if "anyOf" in one:
            return [name for choice in one["anyOf"] for name in choices(choice)]
        if "enum" in one:
            is_exact = exact and not any(map(is_large, one["enum"]))
            kinds = ["string" if isinstance(value, str) else "number" for value in one["enum"]]
            return [*map(literal, one["enum"])] if is_exact else kinds
        if one["type"] == "array":
            items = union(one["items"])
            return [f"({items})[]" if " | " in items else f"{items}[]"]
        if one["type"] == "object":
            return [f"{{ [key: string]: {union(one.get('additionalProperties', True))} }}"]
        if parsed and DIGITS in one:
            return [digits_type(one)]
        return ["number" if one["type"] == "integer" else one["type"]]

    def union(one: Object | bool) -> str:
        return " | ".join(dict.fromkeys(choices(one))) or "never"

    return union(outline)


class Types:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.table = {Reference(one.version, one.name): one for one in program.types}
        self.with_digits = self._reaching_digits()
        """Those that `parse` changes, and that so have a second type."""
        self._parsed_names: dict[str, dict[str, str]] = {}

    def _reaching_digits(self) -> set[Reference]:
        users = defaultdict(list)
        for key, one in self.table.items():
            names = (name for field in one.fields for name in referred(field.outline))
            references = self._program.versions[one.version].types
            for used in [*map(references.__getitem__, names), one.base]:
                users[used].append(key)
        waiting = [
            key
            for key, one in self.table.items()
            if any(any(digits_in(field.outline)) for field in one.fields)
        ]
        found = set(waiting)
        for key in waiting:  # The list grows.
            waiting += set(users[key]) - found
            found.update(users[key])
        return found

    def _members(self, version: Version) -> dict[str, Reference]:
        """What its module exports: its types, and the bases that it is the first to have."""
        own = {key.name: key for key in self.table if key.version == version.name}
        return version.types | own

    def parsed_name(self, version: Version, name: str) -> str:
        if version.name not in self._parsed_names:
            members = self._members(version)
            names = namespace(*members)
            self._parsed_names[version.name] = {
                own: names.claim(f"Parsed{own}") if key in self.with_digits else own
                for own, key in members.items()
            }
        return self._parsed_names[version.name][name]

    def _exports(self, version: Version) -> dict[str, tuple[Reference, bool]]:
        """Each name with its type, and whether it stands for the parsed form."""
        return {
            self.parsed_name(version, name) if parsed else name: (key, parsed)
            for name, key in self._members(version).items()
            for parsed in (False, True)[: 1 + (key in self.with_digits)]
        }

    def module(self, version: Version, earlier: Version | None) -> str:
        """It passes on the earlier version's types, unless it lacks one of them."""
        imports, exports = Imports(namespace(), depth=1), self._exports(version)
        before = self._exports(earlier) if earlier else {}
        # Bases, and the payload's own type, have names that no later version can mean otherwise.
        own = {earlier.types[earlier.roots[""]]} if earlier and "" in earlier.roots else set()
        named = {name for name, (key, _) in before.items() if self.table[key].pointers}
        is_passed_on = exports.keys() >= {name for name in named if before[name][0] not in own}
        passed = {name for name in exports if is_passed_on and exports[name] == before.get(name)}

        def name_of(key: Reference, parsed: bool) -> str:
            owner = self._program.versions[key.version]
            name = self.parsed_name(owner, key.name) if parsed else key.name
            return name if owner is version else f"{imports.types('.', owner.identifier)}.{name}"

        def local(name: str, parsed: bool) -> str:
            spelt = self.parsed_name(version, name) if parsed else name
            return name_of(*exports[spelt]) if spelt in passed else spelt

        declarations = (
            [f'export type * from "./{earlier.identifier}.js";'] if earlier and passed else []
        )
        for name, (key, parsed) in exports.items():
            if name not in passed:
                declarations.append(
                    self._declaration(name, self.table[key], parsed, local, name_of)
                    if key.version == version.name and name == name_of(key, parsed)
                    else f"export type {name} = {name_of(key, parsed)};"
                )
        return fill(
            "typescript/module.ts",
            program=self._program,
            summary=comment(f"The types of version {version.name}."),
            imports=imports.lines,
            statements=declarations,
        )

    def _declaration(
        self,
        name: str,
        one: Type,
        parsed: bool,
        spell: Callable[[str, bool], str],
        name_of: Callable[[Reference, bool], str],
    ) -> str:
        def local(name: str) -> str:
            return spell(name, parsed)

        def line(field: Field) -> str:
            spelt = annotation(field.outline, local, parsed=parsed)
            return _described(
                field.description,
                f"{property_name(field.key)}{'' if field.required else '?'}: {spelt};",
            )

        if one.is_value:
            return (
                f"export type {name} = {annotation(one.fields[0].outline, local, parsed=parsed)};"
            )
        base = f" extends {name_of(one.base, parsed)}" if one.base else ""
        return _described(
            one.description, block(f"export interface {name}{base}", map(line, one.fields))
        )


def _described(description: str | None, code: str) -> str:
    return f"{comment(description)}\n{code}" if description and description.strip() else code
