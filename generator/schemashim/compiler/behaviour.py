"""What a route does, as sentences that stay the same while it does the same."""

import ast
import json
from collections.abc import Iterator
from dataclasses import dataclass

from schemashim.compiler.project import compile_contract
from schemashim.contract.model import Contract
from schemashim.ir.adapters import inside, route
from schemashim.ir.effects import edits_of, effects_of
from schemashim.ir.operations import Computed, Convert, Equals, Fill, Hook, Match, Operations, Read
from schemashim.ir.serial import as_json
from schemashim.schema.graph import digest
from schemashim.source.findings import Findings


@dataclass(frozen=True)
class Behaviour:
    operations: frozenset[str]
    rejections: frozenset[str]


def behaviour(
    contract: Contract, source: str, target: str, roots: list[str] | None = None
) -> Behaviour | None:
    """None where there is no route, or the contract is refused. An API's `roots` narrow one hop."""
    findings = Findings()
    adapters = route(compile_contract(contract, findings).adapters, source, target)
    if adapters is None or findings.refuses:
        return None
    hooks = ast.parse(contract.hooks or "")
    bodies = (function.operations for adapter in adapters for function in adapter.reached(roots))
    rejections = (
        one for adapter in adapters for one in effects_of(adapter, roots).rejection_sentences
    )
    sentences = (sentence for body in bodies for sentence in _sentences(body, hooks))
    return Behaviour(frozenset(sentences), frozenset(rejections))


def _sentences(operations: Operations, hooks: ast.Module) -> Iterator[str]:
    for one in operations:
        convert = one.convert if isinstance(one, Hook | Read) else one
        detail = ""
        if isinstance(convert, Convert):
            details = (
                _code(convert.function, hooks) if convert.is_hook else as_json(convert.options)
            )
            detail = f" [{digest(json.dumps(details))[:8]}]"
        elif isinstance(one, Fill) and isinstance(one.value, Computed):
            detail = f" [{digest(*_code(one.value.hook, hooks))[:8]}]"
        yield from (sentence + detail for sentence, _ in edits_of(one))
        yield from _sentences(inside(one), hooks)
        for case in one.cases if isinstance(one, Match) else ():
            tests = [
                f"{t.variable.path} is {json.dumps(t.value)}"
                for t in case.conditions
                if isinstance(t, Equals)
            ]
            callees = [getattr(call, "function", "") for call in case.operations]
            if tests:
                yield f"Where {' and '.join(tests)}, apply {', '.join(callees) or 'nothing'}"


def _code(hook: str, module: ast.Module) -> list[str]:
    """The statements that a hook may depend on: all but the functions that it cannot reach."""
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    reached = [
        node for node in module.body if not isinstance(node, ast.FunctionDef) or node.name == hook
    ]
    for statement in reached:  # The list grows.
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        reached += [
            functions[name]
            for name in sorted(names & functions.keys())
            if functions[name] not in reached
        ]
    return [ast.unparse(statement) for statement in reached]
