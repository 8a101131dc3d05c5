"""The functions by which `parse` gives each `digits` field as a number."""

from urllib.parse import quote

from schemashim.backends.templates import fill
from schemashim.backends.typescript.syntax import (
    Code,
    Imports,
    block,
    call,
    comment,
    is_inherited,
    literal,
    member,
    namespace,
    string,
    under,
)
from schemashim.backends.typescript.types import DIGITS, Types, digits_in, digits_type
from schemashim.ir.program import Program, Version
from schemashim.ir.types import Reference, referred
from schemashim.runtime.values import Object

CONVERSIONS = {"number": "Number", "bigint": "BigInt"}


class Parsers:
    def __init__(self, program: Program, types: Types) -> None:
        self._program = program
        self._types = types
        self._names = namespace("data", "next", "value", "PARSERS")
        self._imports = Imports(self._names, depth=1)
        self._functions = {
            key: self._names.claim_numbered(f"parse{key.name}")
            for key in types.table
            if key in types.with_digits
        }
        self._tests: dict[str, str] = {}

    def module(self) -> str:
        functions = [*map(self._function, self._functions)]
        table = {
            version.name: {
                root: Code(self._functions[version.types[name]])
                for root, name in version.roots.items()
                if version.types[name] in self._functions
            }
            for version in self._program.versions.values()
        }
        parsers = literal({name: own for name, own in table.items() if own})
        constants = [f"const {name} = {code};" for code, name in self._tests.items()]
        return fill(
            "typescript/module.ts",
            program=self._program,
            summary=comment("From valid data to the same with a number in each `digits` field."),
            imports=self._imports.lines,
            statements=[*constants, *functions, f"export const PARSERS = {parsers};"],
        )

    def _function(self, key: Reference) -> str:
        one, version = self._types.table[key], self._program.versions[key.version]
        head = f"function {self._functions[key]}(data: any): any"
        if one.is_value:
            return block(head, [f"return {self._parsed(one.fields[0].outline, 'data', version)};"])
        base = one.base and self._functions.get(one.base)
        lines = [f"const next = {f'{base}(data)' if base else '{ ...data }'};"]
        for field in one.fields:
            slot = member("next", field.key)
            if (parsed := self._parsed(field.outline, slot, version)) != slot:
                has = f"{slot} !== undefined"
                has = (
                    f"Object.hasOwn(next, {string(field.key)})" if is_inherited(field.key) else has
                )
                assignment = f"{slot} = {parsed};"
                lines.append(assignment if field.required else under(has, [assignment]))
        return block(head, [*lines, "return next;"])

    def _changes(self, outline: Object, version: Version) -> bool:
        return any(digits_in(outline)) or any(
            version.types[name] in self._functions for name in referred(outline)
        )

    def _parsed(self, outline: Object, value: str, version: Version) -> str:
        if not isinstance(outline, dict) or not self._changes(outline, version):
            return value
        if DIGITS in outline:
            return f"{CONVERSIONS[digits_type(outline)]}({value})"
        if "$ref" in outline:
            return f"{self._functions[version.types[outline['$ref']]]}({value})"
        if "anyOf" in outline:
            return self._union(outline["anyOf"], value, version)
        inner = outline["items" if outline["type"] == "array" else "additionalProperties"]
        change = f"(value: any) => {self._parsed(inner, 'value', version)}"
        if outline["type"] == "array":
            return f"{value}.map({change})"
        return f"{self._imports.name('values', 'mapValues')}({value}, {change})"

    def _union(self, choices: list[Object], value: str, version: Version) -> str:
        """The first choice that holds the value has it."""
        result = value
        for choice in reversed(choices):
            parsed = self._parsed(choice, value, version)
            if parsed != value or ("$ref" in choice and result != value):
                result = f"{self._test(choice, value, version)} ? {parsed} : {result}"
        return result

    def _test(self, choice: Object, value: str, version: Version) -> str:
        if "$ref" not in choice:
            return {
                "string": f'typeof {value} === "string"',
                "array": f"Array.isArray({value})",
            }.get(choice["type"]) or f"{self._imports.name('values', 'isObject')}({value})"
        one = self._types.table[version.types[choice["$ref"]]]
        judge = self._program.versions[one.version].identifier.upper()
        parts = [{"$ref": f"#{quote(pointer, safe='/$')}"} for pointer in one.pointers]
        constraint = call(
            f"new {self._imports.name('constraints', 'Constraint')}",
            Code(self._imports.name("./versions", judge)),
            {"type": "object", "allOf": parts},
        ).text
        if constraint not in self._tests:
            self._tests[constraint] = self._names.claim_numbered(f"IS_{one.name.upper()}")
        return f"{self._tests[constraint]}.fits({value})"
