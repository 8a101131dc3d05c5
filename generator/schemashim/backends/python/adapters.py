"""One adapter's module: a function for each type that changes, and the public function."""

from schemashim.backends.messages import wrappers
from schemashim.backends.python.annotations import annotation
from schemashim.backends.python.printer import Printer
from schemashim.backends.python.scope import Scope
from schemashim.backends.python.syntax import Code, block, call, docstring, literal
from schemashim.backends.statements.functions import body_of
from schemashim.backends.templates import fill
from schemashim.ir.adapters import Adapter, Function, walk
from schemashim.ir.effects import edits_of, effects_of
from schemashim.ir.program import Program
from schemashim.runtime.contract import argument
from schemashim.runtime.descent import in_part
from schemashim.runtime.values import Object

_MAX_LISTED = 12


class AdapterModule:
    def __init__(self, program: Program, adapter: Adapter) -> None:
        self._program = program
        self._adapter = adapter
        self._wrappers = wrappers(adapter)
        self._scope = Scope(
            adapter, program.versions[adapter.source], program.versions[adapter.target]
        )

    @property
    def entry(self) -> str | None:
        """The name of the function that takes a valid payload."""
        name = self._adapter.roots[""].function
        return name and self._scope.functions[name]

    def text(self) -> str:
        scope, adapter = self._scope, self._adapter
        functions = [] if self._program.api else [self._public()]
        own = (one for one in adapter.functions.values() if one.name not in self._wrappers)
        functions += map(self._function, own)
        types = {
            name: (root.target, root.function and self._named(root.function))
            for name, root in adapter.roots.items()
            if root.function or root.target != name
        }
        return fill(
            "contract/adapter.py",
            program=self._program,
            adapter=adapter,
            imports=scope.imports.lines,
            dicts=list(zip(scope.versions, scope.dicts, strict=True)),
            constants=scope.constants,
            functions=functions,
            returns_any=not all(function.is_typed for function in adapter.functions.values()),
            types=literal(types),
        )

    def _named(self, name: str) -> Code:
        if name not in self._wrappers:
            return Code(self._scope.functions[name])
        key, callee = self._wrappers[name]
        return self._scope.call(in_part, key, self._named(callee.name))

    def _annotation(self, outline: Object, *, in_source: bool) -> str:
        module = self._scope.dicts[0 if in_source else 1]
        return annotation(outline, lambda name: f"{module}.{name}Dict", exact=False)

    def _public(self) -> str:
        scope, adapter = self._scope, self._adapter
        result = self._annotation({"$ref": scope.versions[1].roots[""]}, in_source=False)
        parameters = ["payload: Payload"]
        if adapter.params:
            parameters += ["*", *(f"{name}: Any" for name in adapter.params)]
        value = Code(f"{scope.judge(in_source=True).text}.check(payload)")
        if self.entry:
            value = call(
                self.entry,
                value,
                **{name: scope.call(argument, Code(name)) for name in adapter.params},
            )
        entry = adapter.functions.get(adapter.roots[""].function or "")
        roots = [{"$ref": version.roots[""]} for version in scope.versions]
        is_exact = entry and [entry.source, entry.target] == roots
        ignore = "" if is_exact else "  # type: ignore[arg-type, return-value, unused-ignore]"
        return block(
            f"def {adapter.name}({', '.join(parameters)}) -> {result}",
            [self._summary(), f"return {value.text}{ignore}"],
        )

    def _summary(self) -> str:
        effects = effects_of(self._adapter)
        sentences = [f"{sentence}." for sentence in effects.edits]
        if len(sentences) < 2:
            return docstring(
                " ".join([*(sentences or ["Carry every field as it is."]), effects.label])
            )
        if len(sentences) > _MAX_LISTED:
            return docstring(f"{effects.label} README.md lists what it does.")
        return docstring(effects.label, "", *(f"- {sentence}" for sentence in sentences))

    def _function(self, function: Function) -> str:
        scope = self._scope
        parameters = [
            f"{scope.old}: {self._annotation(function.source, in_source=True)}",
            f"{scope.in_place}: bool = False",
        ]
        keywords = [f"{name}: Any" for name in scope.arguments(function)]
        if function.needs_path:
            place = scope.imports.name("schemashim.runtime.paths", "Place")
            keywords.append(f"{scope.path}: {place} = ()")
        signature = ", ".join([*parameters, "*", *keywords] if keywords else parameters)
        result = self._annotation(function.target, in_source=False)
        sentences = [f"{text}." for one in walk(function.operations) for text, _ in edits_of(one)]
        is_in_summary = (
            len(self._adapter.functions) == 1
            and len(sentences) <= _MAX_LISTED
            and not self._program.api
        )
        summary = [docstring(*dict.fromkeys(sentences))] if sentences and not is_in_summary else []
        return block(
            f"def {scope.functions[function.name]}({signature}) -> {result}",
            [*summary, *Printer(scope).lines(body_of(self._adapter, function))],
        )
