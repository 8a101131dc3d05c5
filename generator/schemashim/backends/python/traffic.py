"""The module with which the middleware takes an API's messages along one mapping."""

from schemashim.backends.python.declarations import types_first
from schemashim.backends.python.printer import Printer
from schemashim.backends.python.scope import Scope
from schemashim.backends.python.syntax import Code, block, call
from schemashim.backends.statements.inlining import Inlining
from schemashim.backends.statements.lenient import lenient_body_of
from schemashim.backends.templates import fill
from schemashim.ir.adapters import Function
from schemashim.ir.program import Program
from schemashim.ir.traffic import MessageStep, TrafficAdapter
from schemashim.runtime.renamings import TypeRenamings


def traffic_module(program: Program, traffic: TrafficAdapter) -> str:
    adapter = traffic.adapter
    scope = Scope(adapter, program.versions[adapter.source], program.versions[adapter.target])
    inlining = Inlining(traffic)
    # Many messages only hand their body on, and those with the same code share one function.
    names_by_text: dict[str, str] = {}
    names: dict[str, str] = {}
    waiting: list[str] = []
    for name in dict.fromkeys(filter(None, (step.function for step in traffic.steps.values()))):
        text, called = _definition(scope, inlining, adapter.functions[name])
        names[name] = names_by_text.setdefault(text, scope.functions[name])
        waiting += called
    texts = {name: text for text, name in names_by_text.items()}
    for name in waiting:  # The list grows.
        if scope.functions[name] not in texts:
            text, called = _definition(scope, inlining, adapter.functions[name])
            texts[scope.functions[name]] = text
            waiting += called
    of_messages = set(names.values())
    order = sorted(texts, key=lambda name: (name in of_messages, name))
    return fill(
        "api/traffic.py",
        program=program,
        adapter=adapter,
        imports=scope.imports.lines,
        constants=scope.constants,
        functions=[f"def {name}{texts[name]}" for name in order],
        steps={
            call("MessageKey", *key): _step(traffic, step, names)
            for key, step in traffic.steps.items()
        },
        gone=traffic.gone,
        fields={name: _fields(traffic.fields[name]) for name in types_first(traffic.fields)},
    )


def _definition(scope: Scope, inlining: Inlining, function: Function) -> tuple[str, list[str]]:
    """The function's text after `def` and its name, and the functions that it calls."""
    parameters = [f"{scope.old}: Any", f"{scope.in_place}: bool"]
    keywords = [f"{name}: Any" for name in scope.arguments(function)]
    if function.needs_path:
        keywords.append(f"{scope.path}: Any = ()")
    if keywords:
        parameters += ["*", *keywords]
    printer = Printer(scope)
    lines = printer.lines(lenient_body_of(inlining, function))
    return block(f"({', '.join(parameters)}) -> Any", lines), printer.called


def _step(traffic: TrafficAdapter, step: MessageStep, names: dict[str, str]) -> Code:
    function = traffic.adapter.functions.get(step.function or "")
    return call(
        "Step",
        call("MessageKey", *step.target),
        function=function and Code(names[function.name]),
        parts=step.parts,
        fields=step.fields,
        params=function and tuple(one.name for one in function.variables),
    )


def _fields(fields: TypeRenamings) -> Code:
    links = tuple(call("Renaming", one.source, one.target, inner=one.inner) for one in fields.links)
    return call("TypeRenamings", links, branches=fields.branches)
