"""The expressions of one adapter's module, and the names that they use."""

from typing import Any

from schemashim.backends.python.runtime import descent
from schemashim.backends.python.runtime.convert.hooks import call_hook
from schemashim.backends.python.syntax import Code, Imports, call, literal
from schemashim.compiler.linking.model import Plan
from schemashim.contract.converters.base import Conversion, Prepared
from schemashim.contract.model import Param, Sibling
from schemashim.core.paths import EACH
from schemashim.schema.paths import FieldPath
from schemashim.source.names import Namespace, singular, snake_case

_BUILTINS = ("dict", "isinstance", "hooks", "payload", "self")
_OWN_VARIABLES = ("result", "undeclared", "box")


def noun(path: FieldPath, otherwise: str) -> str:
    """A name for the value at a path."""
    keys = [step for step in path.steps if step is not EACH]
    if not keys and path.definition in (None, "#"):
        name = otherwise
    else:
        name = snake_case(keys[-1] if keys else str(path.definition).rstrip("#").rpartition("/")[2])
    for step in path.steps[::-1]:
        if step is not EACH:
            break
        name = singular(name)
    return snake_case(name)


class Calls:
    def __init__(self, plan: Plan, subject: str) -> None:
        self.plan = plan
        self.subject = subject
        self.names = Namespace([*plan.params, *_BUILTINS, plan.name])
        self.imports = Imports(self.names, depth=2)
        self.constants: list[str] = []
        self.wanted: list[tuple[int, str]] = []
        """The nodes that need a function of their own, with its name."""
        self._variables: dict[object, str] = {}
        self.result, self.undeclared, self.box = map(self.names.claim, _OWN_VARIABLES)
        self.source = self.imports.name("..versions", plan.source.identifier.upper())
        self.target = self.imports.name("..versions", plan.target.identifier.upper())

    @property
    def absent(self) -> str:
        return self.imports.runtime("values", "ABSENT")

    def local(self, name: str, owner: object = None) -> str:
        """A variable's name. Names are unique in the module, so none can hide an import."""
        key = name, owner
        if key not in self._variables:
            self._variables[key] = self.names.claim(name)
        return self._variables[key]

    def variable(self, value: Param | Sibling) -> str:
        return (
            value.name if isinstance(value, Param) else self.local(noun(value.path, "value"), value)
        )

    def free_variables(self, index: int) -> list[str]:
        return [self.variable(value) for value in sorted(self.plan.variables[index], key=repr)]

    def value(self, value: Any) -> Code:
        return Code(literal(value, self._special))

    def _special(self, value: Param | Sibling | Prepared) -> str:
        if not isinstance(value, Prepared):
            return self.variable(value)
        return self.constant(value.factory, *value.arguments)

    def constant(self, factory: type, *arguments: Any) -> str:
        """The name of a value that the module builds once."""
        text = self.call(factory, *arguments).text
        is_new = ("constant", text) not in self._variables
        if is_new:
            stem = f"_{snake_case(factory.__name__).upper()}"
            names = (stem, *(f"{stem}_{n}" for n in range(2, len(self.constants) + 3)))
            self._variables["constant", text] = self.names.claim(*names)
            self.constants.append(f"{self._variables['constant', text]} = {text}")
        return self._variables["constant", text]

    def call(self, function: Any, *arguments: Any, **options: Any) -> Code:
        return call(self.imports.of(function), *arguments, **options)

    def function(self, index: int) -> Code:
        """A function of one argument that adapts the node's values."""
        if ("function", index) not in self._variables:
            name = self.function_name(self.plan.nodes[index].where.source)
            self._variables["function", index] = name
            self.wanted.append((index, name))
        return self.bound(self._variables["function", index], self.free_variables(index))

    def function_name(self, path: FieldPath, hint: str | None = None) -> str:
        own = hint or noun(path, self.subject)
        parent = noun(
            FieldPath(path.steps[: -1 - (path.steps[-1:] == (EACH,))], path.definition),
            self.subject,
        )
        return self.names.claim(f"_{own}", f"_{parent}_{own}")

    def bound(self, function: str, variables: list[str]) -> Code:
        if not variables:
            return Code(function)
        partial = self.imports.name("functools", "partial")
        return call(partial, Code(function), **{name: Code(name) for name in variables})

    def adapted(self, index: int, value: Code, at: str) -> Code:
        """The value after its way through a node."""
        node = self.plan.nodes[index]
        if index not in self.plan.changing:
            return value
        if node.conversion and not node.readings:
            return self.converted(node.conversion, value, at, "null" in node.source.kinds)
        is_plain_list = node.source.kinds == {"array"} and not (node.readings or node.parts)
        if is_plain_list and node.items is not None:
            return self.call(descent.each, self.function(node.items), value, at=at)
        return self.call(descent.within, self.function(index), value, at=Code(repr(at)))

    def converted(self, conversion: Conversion, value: Code, at: str, nullable: bool) -> Code:
        if isinstance(conversion.function, str):
            return self.hook(conversion.function, [value], 0, at)
        options = {key: self.value(v) if v else v for key, v in conversion.options.items()}
        result = self.call(conversion.function, value, **options, at=at)
        if nullable and not conversion.sees_null:
            return Code(f"None if {value.text} is None else {result.text}")
        return result

    def hook(self, name: str, values: list[Code], results: int, at: str) -> Code:
        return self.call(call_hook, Code(f"hooks.{name}"), *values, results=results or None, at=at)
