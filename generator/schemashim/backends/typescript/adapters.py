"""One adapter's module: a function for each type that changes, and the way in."""

import re
from collections.abc import Iterator

from schemashim.backends.messages import wrappers
from schemashim.backends.slots import Slot
from schemashim.backends.templates import fill
from schemashim.backends.typescript.objects import ObjectWriter, as_literal
from schemashim.backends.typescript.scope import Scope
from schemashim.backends.typescript.syntax import (
    Code,
    block,
    call,
    comment,
    listed,
    literal,
    options,
    property_name,
)
from schemashim.backends.typescript.types import annotation
from schemashim.backends.typescript.values import ValueWriter
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter, Function, Root, walk
from schemashim.ir.effects import edits_of, effects_of
from schemashim.ir.field_map import BOX
from schemashim.ir.program import Program
from schemashim.ir.usage import travels_up
from schemashim.runtime.values import Object

_MAX_LISTED = 12


class AdapterModule:
    def __init__(self, program: Program, adapter: Adapter, hooks: dict[str, str]) -> None:
        self._program = program
        self._adapter = adapter
        self._wrappers = wrappers(adapter)
        source, target = program.versions[adapter.source], program.versions[adapter.target]
        self._scope = Scope(adapter, source, target, hooks)

    def text(self) -> str:
        scope, adapter = self._scope, self._adapter
        functions = [] if self._program.api else [self._public()]
        own = (one for one in adapter.functions.values() if one.name not in self._wrappers)
        functions += map(self._function, own)
        names = scope.versions[0].schema["properties"] if self._program.api else [""]
        travelling = (one for one in names if " " not in one or travels_up(one) == adapter.is_up)
        steps = {name: self._step(name, adapter.roots.get(name)) for name in travelling}
        declaration = literal(
            options(source=adapter.source, target=adapter.target)
            | options(is_up=bool(self._program.api) and adapter.is_up)
            | {"types": {name: step for name, step in steps.items() if step != {}}}
        )
        return fill(
            "typescript/adapter.ts",
            program=self._program,
            imports=scope.imports.lines,
            constants=scope.constants,
            functions=functions,
            declaration=declaration,
        )

    def _step(self, name: str, root: Root | None) -> Object | None:
        if root is None:
            return None
        function = self._adapter.functions.get(root.function or "")
        return options(
            renamed=root.target != name and root.target,
            convert=function and self._named(function.name),
            params=function and [one.name for one in function.variables],
        )

    def _named(self, name: str) -> Code:
        if name not in self._wrappers:
            return Code(self._scope.functions[name])
        key, callee = self._wrappers[name]
        return self._scope.call("descent.inPart", key, self._named(callee.name))

    def _annotation(self, outline: Object, *, in_source: bool) -> str:
        def name_of(name: str) -> str:
            version = self._scope.versions[not in_source]
            return f"{self._scope.imports.types('..', version.identifier)}.{name}"

        return annotation(outline, name_of, anything="any", exact=False)

    def _public(self) -> str:
        scope, adapter = self._scope, self._adapter
        result = self._annotation({"$ref": scope.versions[1].roots[""]}, in_source=False)
        params = "; ".join(f"{property_name(name)}: unknown" for name in adapter.params)
        parameters = "payload: unknown" + f", params: {{ {params} }}" * bool(params)
        value = Code(f"{scope.judge(in_source=True)}.check(payload)")
        if entry := adapter.functions.get(adapter.roots[""].function or ""):
            route = adapter.source, adapter.target
            arguments = (
                scope.call("contract.argument", Code("params"), one.name, *route)
                for one in entry.variables
            )
            value = call(scope.functions[entry.name], value, *arguments)
        is_exact = not entry or entry.target == {"$ref": scope.versions[1].roots[""]}
        body = [f"return {value.text}{'' if is_exact else ' as any'};"]
        head = f"export function {scope.public}({parameters}): {result}"
        return f"{self._summary()}\n{block(head, body)}"

    def _summary(self) -> str:
        effects = effects_of(self._adapter)
        sentences = [f"{sentence}." for sentence in effects.edits]
        if len(sentences) < 2:
            return comment(
                " ".join([*(sentences or ["Carry every field as it is."]), effects.label])
            )
        if len(sentences) > _MAX_LISTED:
            return comment(effects.label)
        return comment(effects.label, "", *(f"- {sentence}" for sentence in sentences))

    def _function(self, function: Function) -> str:
        scope = self._scope
        parameters = [
            f"old: {self._annotation(function.source, in_source=True)}",
            *(f"{scope.local(one.name)}: any" for one in function.variables),
            *["path: (string | number)[] = []"] * function.needs_path,
        ]
        result = self._annotation(function.target, in_source=False)
        head = f"{listed(f'function {scope.functions[function.name]}(', parameters, ')')}: {result}"
        given = {one.name for one in function.variables}
        own = [scope.local(name) for name in _assigned(function) if name not in given]
        declarations = [f"let {', '.join(f'{name}: any' for name in own)};"] if own else []
        sentences = [f"{text}." for one in walk(function.operations) for text, _ in edits_of(one)]
        is_told = len(self._adapter.functions) == 1 and len(sentences) <= _MAX_LISTED
        is_told = is_told and not self._program.api
        summary = [comment(*dict.fromkeys(sentences))] if sentences and not is_told else []
        return "\n".join([*summary, block(head, [*declarations, *self._body(function)])])

    def _body(self, function: Function) -> Iterator[str]:
        scope = self._scope
        if function.form == "literal":
            if function.is_typed:
                yield f"return {as_literal(scope, function, 'old')};"
                return
            yield "const given: any = old;"
            yield f"return {as_literal(scope, function, 'given')} as any;"
            return
        if function.form == "value":
            names, start = "next", "old"
            lines = ValueWriter(scope, function).statements(function.operations, Slot("next"))
        else:
            writer = ObjectWriter(scope, function)
            (names, start), lines = writer.start(), writer.statements()
        assigned = set(re.findall(r"(?<![.\w])(\w+) = ", "\n".join(lines)))
        keyword = "const" if assigned.isdisjoint(re.findall(r"\w+", names)) else "let"
        yield f"{keyword} {names}: any = {start};"
        yield from lines
        yield f"return next{f'.{BOX}' * (function.form == 'box')};"


def _assigned(function: Function) -> list[str]:
    """The variables that its operations give a value."""
    names: list[str] = []
    for operation in walk(function.operations):
        match operation:
            case ir.Read(variable):
                names.append(variable.name)
            case ir.Move(via=str() as via) | ir.SetAside(via=via):
                names.append(via)
            case ir.Hook():
                names += operation.via
    return list(dict.fromkeys(names))
