"""The names, imports and constants of one adapter's module."""

from typing import Any

from schemashim.backends.typescript.schemas import assertions
from schemashim.backends.typescript.syntax import (
    Code,
    Imports,
    call,
    camel_case,
    is_large,
    literal,
    namespace,
)
from schemashim.ir.adapters import Adapter
from schemashim.ir.operations import Variable
from schemashim.ir.program import Version
from schemashim.runtime.values import ABSENT, Object, mapped
from schemashim.source.names import snake_case

_LOCALS = ("old", "next", "path", "value", "index", "key", "payload", "params", "hooks")


class Scope:
    """Each name is unique in the module, so that none of the user's can hide one of ours."""

    def __init__(
        self, adapter: Adapter, source: Version, target: Version, hooks: dict[str, str]
    ) -> None:
        self.adapter = adapter
        self.versions = source, target
        self.public = camel_case(adapter.name)
        self._hooks = hooks
        self._names = namespace(*_LOCALS, self.public, "ADAPTER")
        self.imports = Imports(self._names, depth=2)
        self.constants: dict[str, str] = {}
        """The name of each value that the module builds once, by its code."""
        self._locals: dict[tuple[object, ...], str] = {}
        self.functions = {
            name: self._names.claim(camel_case(f"convert_{name}")) for name in adapter.functions
        }

    def judge(self, *, in_source: bool) -> str:
        return self.imports.name(
            "../versions", self.versions[0 if in_source else 1].identifier.upper()
        )

    def hook(self, name: str) -> Code:
        return Code(self.imports.name("../hooks", self._hooks[name]))

    def local(self, name: str, *owner: object) -> str:
        """The name of a variable. Each owner gets a variable of its own."""
        key = (name, *owner)
        if key not in self._locals:
            self._locals[key] = self._names.claim(camel_case(name))
        return self._locals[key]

    def value(self, value: Any) -> Code:
        return Code(literal(value, self._special))

    def stored(self, value: Any) -> Code:
        """A value for the result. `copied` rejects an integer that no number holds."""
        scalars: list[object] = []
        mapped(value, scalars.append)
        needs_copy = any(is_large(one) or isinstance(one, Variable) for one in scalars)
        return self.call("values.copied", self.value(value)) if needs_copy else self.value(value)

    def _special(self, value: Any) -> str:
        if value is ABSENT:
            return "undefined"
        if isinstance(value, Variable):
            return self.local(value.name)
        if value.kind == "Fraction":
            return literal([Code(f"{part}n") for part in value.arguments])
        return self._built("table", self.call("convert/tables.ValueTable", *value.arguments))

    def _built(self, stem: str, construction: Code) -> str:
        code = f"new {construction.text}"
        if code not in self.constants:
            self.constants[code] = self._names.claim_numbered(snake_case(stem).upper())
        return self.constants[code]

    def keys(self, stem: str, keys: tuple[str, ...]) -> str:
        return self._built(stem, call("Set<string>", keys))

    def constraint(self, stem: str, schema: Object, *, in_source: bool = False) -> str:
        judge = Code(self.judge(in_source=in_source))
        return self._built(stem, self.call("constraints.Constraint", judge, assertions(schema)))

    def call(self, function: str, *arguments: Any, **options: Any) -> Code:
        """A call of the runtime's `module.name`."""
        return call(self.imports.name(*function.split(".")), *arguments, **options)
