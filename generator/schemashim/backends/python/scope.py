"""The names, imports and constants of one adapter's module."""

from fractions import Fraction
from typing import Any

from schemashim.backends.python.syntax import Code, Imports, call, literal
from schemashim.ir.adapters import Adapter, Function
from schemashim.ir.operations import Resembles, Variable
from schemashim.ir.program import Version
from schemashim.runtime.branches import Branch
from schemashim.runtime.constraints import Condition, Constraint
from schemashim.runtime.convert import tables
from schemashim.runtime.values import ABSENT, Object
from schemashim.source.names import Namespace, snake_case

_PREPARED = {"Fraction": Fraction, "ValueTable": tables.ValueTable}
_BUILTINS = (
    "dict",
    "frozenset",
    "isinstance",
    "hooks",
    "payload",
    "bool",
    "Any",
    "type",
    "list",
    "int",
    "str",
)

_TABLES = ("TYPES", "STEPS", "GONE", "FIELDS")


class Scope:
    """Each name is unique in the module, so that none of the user's can hide one of ours."""

    def __init__(self, adapter: Adapter, source: Version, target: Version) -> None:
        self.adapter = adapter
        self.versions = source, target
        self._names = Namespace([*adapter.params, *_BUILTINS, adapter.name, *_TABLES])
        self.imports = Imports(self._names, depth=2)
        self.constants: dict[str, str] = {}
        """The name of each value that the module builds once, by its code."""
        self._locals: dict[tuple[object, ...], str] = {(name,): name for name in adapter.params}
        self.old, self.new, self.in_place, self.path = map(
            self._names.claim, ("old", "new", "in_place", "path")
        )
        self.dicts = [self._names.claim(version.identifier) for version in self.versions]
        entry = adapter.roots[""].function if "" in adapter.roots else None
        self.functions = {
            name: self._names.claim(f"convert_{name}" if name == entry else f"_{name}")
            for name in adapter.functions
        }

    def judge(self, *, in_source: bool) -> Code:
        return Code(
            self.imports.name("..versions", self.versions[0 if in_source else 1].identifier.upper())
        )

    @property
    def absent(self) -> str:
        return self.imports.name("schemashim.runtime.values", "ABSENT")

    def local(self, name: str, *owner: object) -> str:
        """The name of a variable. Each owner gets a variable of its own."""
        key = (name, *owner)
        if key not in self._locals:
            self._locals[key] = (
                self._names.claim_numbered(name) if owner else self._names.claim(name)
            )
        return self._locals[key]

    def value(self, value: Any) -> Code:
        return Code(literal(value, self._special))

    def _special(self, value: Any) -> str:
        if value is ABSENT:
            return self.absent
        if isinstance(value, Variable):
            return self.local(value.name)
        return self.constant(value.kind, self.call(_PREPARED[value.kind], *value.arguments))

    def constant(self, stem: str, code: Code) -> str:
        if code.text not in self.constants:
            self.constants[code.text] = self._names.claim_numbered(f"_{snake_case(stem).upper()}")
        return self.constants[code.text]

    def keys(self, stem: str, keys: tuple[str, ...]) -> str:
        members = f"{{{', '.join(map(repr, keys))}}}" if keys else ""
        return self.constant(stem, Code(f"frozenset({members})"))

    def constraint(self, stem: str, schema: Object, *, in_source: bool = False) -> str:
        kind = Condition if in_source else Constraint
        return self.constant(stem, self.call(kind, self.judge(in_source=in_source), schema))

    def branch(self, stem: str, test: Resembles) -> str:
        looks = {"constants": test.constants, "required": test.required}
        version = self.judge(in_source=True)
        return self.constant(stem, self.call(Branch, version, test.schema, **looks))

    def call(self, function: Any, *arguments: Any, **options: Any) -> Code:
        return call(self.imports.of(function), *arguments, **options)

    def arguments(self, function: Function) -> list[str]:
        return [self.local(one.name) for one in function.variables]
