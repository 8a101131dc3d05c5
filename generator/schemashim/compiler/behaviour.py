"""What an adapter does, under sentences that stay the same while it does the same.

The sentences only tell one edit or rejection from another. What each means is in its operation.
"""

import ast
import json
from collections.abc import Iterator
from dataclasses import dataclass

from schemashim.compiler.linking.model import Plan
from schemashim.compiler.lowering.context import names_at, new_place
from schemashim.compiler.lowering.outages import Outage, Outages
from schemashim.compiler.project import compile_contract
from schemashim.contract.model import Contract, Rule
from schemashim.ir.adapters import CALLING, Adapter, inside, walk
from schemashim.ir.effects import edits_of, effects_of, rejection_of
from schemashim.ir.operations import (
    Attempt,
    Call,
    Check,
    Computed,
    Convert,
    Drop,
    Equals,
    Fill,
    Finish,
    Hook,
    Match,
    Move,
    Operation,
    Operations,
    Read,
)
from schemashim.ir.serial import as_json
from schemashim.schema.graph import digest
from schemashim.source.findings import Findings


@dataclass(frozen=True)
class Behaviour:
    plan: Plan
    adapter: Adapter
    edits: dict[str, Operation]

    @property
    def carried(self) -> set[str]:
        """The undeclared keys that rules take from the source, and so expect senders to write."""
        return {
            names_at(inner, path)["place"]
            for inner in self.plan.objects
            for link in inner.links
            for path in link.sources
            if path in inner.source.named
        }

    def rejections(self, component: str | None, *, of_undeclared: bool) -> dict[str, Operation]:
        """Those that valid data can meet. Only with `of_undeclared` may it have undeclared keys."""
        sent = self._sent(component)
        exposed = set(map(id, _exposed(self.adapter, sent)))
        return {
            rejection_of(one): one
            for one in effects_of(self.adapter, sent).rejections
            if id(one) in exposed
            and (of_undeclared or not (one.only_undeclared or one.is_precaution))
        }

    def outages(self, component: str | None) -> dict[str, Outage]:
        """By the name of each type of which every value is rejected."""
        outages, sent = Outages(self.plan), set(self._sent(component))
        found = {one.source: outages.of(one.node) for one in self.plan.roots if one.source in sent}
        return {name: outage for name, outage in found.items() if outage}

    def one_sided_rule(self, operation: Operation) -> Rule | None:
        """The rule by which the operation drops a field, or fills one that the source lacks."""
        for inner in self.plan.objects:
            if isinstance(operation, Drop):
                for drop in inner.drops:
                    if names_at(inner, drop.path)["place"] == operation.place:
                        return drop.rule
            elif isinstance(operation, Fill) and operation.reason == "added":
                for fill in inner.fills:
                    if new_place(inner, fill.path) == operation.place:
                        return fill.rule
        return None

    def _sent(self, component: str | None) -> list[str]:
        """An API's components go this way only in its messages, or to a consumer that reads one."""
        roots = self.adapter.roots
        if not any(version.served for version in (self.plan.source, self.plan.target)):
            return list(roots)
        return [
            name for name, one in roots.items() if one.is_needed or component in (name, one.target)
        ]


def behaviour(contract: Contract, source: str, target: str) -> Behaviour | None:
    """None where no adapter joins the two versions, or the contract is refused."""
    findings = Findings()
    compiled = compile_contract(contract, findings)
    by_edge = {(one.source, one.target): one for one in compiled.adapters}
    if findings.refuses or (adapter := by_edge.get((source, target))) is None:
        return None
    plan = next(
        one for one in compiled.plans if (one.source.name, one.target.name) == (source, target)
    )
    hooks = ast.parse(contract.hooks or "")
    operations = (one for function in adapter.reached() for one in walk(function.operations))
    edits = {sentence: one for one in operations for sentence in _sentences(one, hooks)}
    return Behaviour(plan, adapter, edits)


def _exposed(adapter: Adapter, roots: list[str]) -> Iterator[Operation]:
    """Each operation, but not the check for a union's branch that is omitted or replaced first."""
    starts = (adapter.roots[name].function for name in roots)
    waiting: list[tuple[Operations, frozenset[str]]] = [
        ((Call(name),), frozenset()) for name in starts if name
    ]
    seen: set[tuple[str, frozenset[str]]] = set()
    for operations, replaced in waiting:  # The list grows.
        for one in operations:
            if not (isinstance(one, Check) and one.detail in replaced):
                yield one
            if isinstance(one, CALLING):
                call = one.function, replaced if isinstance(one, Call) else frozenset[str]()
                if call not in seen:
                    seen.add(call)
                    waiting.append((adapter.functions[one.function].operations, call[1]))
            elif isinstance(one, Move):  # Its operations are for another value.
                waiting.append((one.operations, frozenset()))
            elif inner := inside(one):
                waiting.append((inner, replaced | _replaced_branches(inner)))


def _replaced_branches(operations: Operations) -> set[str]:
    """Those that a `Match` replaces, each known by the text of its error."""
    tried = (
        one.operation for one in operations if isinstance(one, Attempt) and one.action != "reject"
    )
    return {one.detail for one in tried if isinstance(one, Check) and one.detail}


def _sentences(one: Operation, hooks: ast.Module) -> Iterator[str]:
    convert = one.convert if isinstance(one, Hook | Finish | Read) else one
    detail = ""
    if isinstance(convert, Convert):
        details = _code(convert.function, hooks) if convert.is_hook else as_json(convert.options)
        detail = f" [{digest(json.dumps(details))[:8]}]"
    elif isinstance(one, Fill) and isinstance(one.value, Computed):
        detail = f" [{digest(*_code(one.value.hook, hooks))[:8]}]"
    yield from (sentence + detail for sentence, _ in edits_of(one))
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
