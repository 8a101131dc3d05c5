"""The module with which the middleware takes an API's messages along one mapping."""

import re

from schemashim.backends.python.inlining import Inlining, statements_of
from schemashim.backends.python.scope import Scope
from schemashim.backends.python.syntax import Code, block, call, literal
from schemashim.backends.templates import fill
from schemashim.ir.adapters import Function
from schemashim.ir.field_map import BOX
from schemashim.ir.program import Program
from schemashim.ir.traffic import MessageStep, TrafficAdapter
from schemashim.runtime.renamings import TypeRenamings
from schemashim.runtime.values import copied


def traffic_module(program: Program, traffic: TrafficAdapter) -> str:
    adapter = traffic.adapter
    scope = Scope(adapter, program.versions[adapter.source], program.versions[adapter.target])
    inlining = Inlining(scope, traffic)
    # Many messages only hand their body on, and those that read alike share one function.
    names_by_text: dict[str, str] = {}
    names: dict[str, str] = {}
    for name in dict.fromkeys(filter(None, (step.function for step in traffic.steps.values()))):
        text = _definition(inlining, adapter.functions[name])
        names[name] = names_by_text.setdefault(text, scope.functions[name])
    texts = {name: text for text, name in names_by_text.items()}
    by_name = {scope.functions[name]: function for name, function in adapter.functions.items()}
    waiting = [*texts.values()]
    for text in waiting:  # The list grows.
        for name in re.findall(r"\b_\w+", text):
            if name in by_name and name not in texts:
                texts[name] = _definition(inlining, by_name[name])
                waiting.append(texts[name])
    return fill(
        "api/traffic.py",
        program=program,
        adapter=adapter,
        imports=scope.imports.lines,
        constants=scope.constants,
        functions=[f"def {name}{texts[name]}" for name in sorted(texts)],
        steps={tuple(key): _step(traffic, step, names) for key, step in traffic.steps.items()},
        gone=traffic.gone,
        fields={name: _fields(one) for name, one in traffic.fields.items()},
    )


def _definition(inlining: Inlining, function: Function) -> str:
    """Without `def` and its name."""
    scope = inlining.scope
    parameters = [f"{scope.old}: Any", f"{scope.in_place}: bool"]
    keywords = [f"{name}: Any" for name in scope.arguments(function)]
    if function.needs_path:
        keywords.append(f"{scope.path}: Any = ()")
    if keywords:
        parameters += ["*", *keywords]
    value = scope.call(copied, Code(scope.old)).text
    if not function.keeps_source:
        value = f"{scope.old} if {scope.in_place} else {value}"
    result = scope.new
    if function.form == "box":
        value, result = literal({BOX: Code(value)}), f"{scope.new}[{BOX!r}]"
    lines = statements_of(inlining, function, scope.new, 0)
    return block(
        f"({', '.join(parameters)}) -> Any", [f"{scope.new} = {value}", *lines, f"return {result}"]
    )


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
