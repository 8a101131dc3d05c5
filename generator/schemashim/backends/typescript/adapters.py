"""One adapter's module: a function for each type that changes, and the public function."""

from schemashim.backends.messages import wrappers
from schemashim.backends.statements.functions import body_of
from schemashim.backends.statements.nodes import Local
from schemashim.backends.templates import fill
from schemashim.backends.typescript.printer import Printer
from schemashim.backends.typescript.scope import Scope
from schemashim.backends.typescript.syntax import (
    Code,
    block,
    call,
    comment,
    is_inherited,
    listed,
    literal,
    options,
    property_name,
)
from schemashim.backends.typescript.types import annotation
from schemashim.ir.adapters import Adapter, Function, Root, walk
from schemashim.ir.effects import edits_of, effects_of
from schemashim.ir.program import Program
from schemashim.ir.usage import travels_up
from schemashim.runtime.message_names import is_message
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
        travelling = (
            one for one in names if not is_message(one) or travels_up(one) == adapter.is_up
        )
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
            version = self._scope.versions[0 if in_source else 1]
            return f"{self._scope.imports.types('..', version.identifier)}.{name}"

        return annotation(outline, name_of, anything="any", exact=False)

    def _public(self) -> str:
        scope, adapter = self._scope, self._adapter
        result = self._annotation({"$ref": scope.versions[1].roots[""]}, in_source=False)
        params = "; ".join(f"{property_name(name)}: unknown" for name in adapter.params)
        parameters = f"payload: unknown, params: {{ {params} }}" if params else "payload: unknown"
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
        ]
        if function.needs_path:
            parameters.append("path: (string | number)[] = []")
        result = self._annotation(function.target, in_source=False)
        head = f"{listed(f'function {scope.functions[function.name]}(', parameters, ')')}: {result}"
        # `delete` is slow, so a field that leaves is left out of the copy instead.
        statements = body_of(self._adapter, function, leaves_out=lambda key: not is_inherited(key))
        body = Printer(scope).body(statements, [Local(one.name) for one in function.variables])
        sentences = [f"{text}." for one in walk(function.operations) for text, _ in edits_of(one)]
        is_in_summary = len(self._adapter.functions) == 1 and len(sentences) <= _MAX_LISTED
        is_in_summary = is_in_summary and not self._program.api
        summary = [comment(*dict.fromkeys(sentences))] if sentences and not is_in_summary else []
        return "\n".join([*summary, block(head, body)])
