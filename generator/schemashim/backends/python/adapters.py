"""One adapter's module: a public function, and a private one for each object that changes."""

import re
from collections.abc import Callable, Iterator

from schemashim.backends.python.calls import Calls, noun
from schemashim.backends.python.objects import ObjectWriter
from schemashim.backends.python.runtime import descent
from schemashim.backends.python.syntax import Code, docstring, indented, literal
from schemashim.backends.templates import fill
from schemashim.compiler.linking.model import (
    BOX,
    Node,
    ObjectPlan,
    Plan,
    Reading,
    variables_in,
    variables_used,
)
from schemashim.compiler.linking.pairing import discriminator, text_discriminator
from schemashim.compiler.linking.risks import Risks
from schemashim.compiler.linking.steps import steps_of, verdict
from schemashim.contract.model import Contract
from schemashim.core import paths
from schemashim.core.values import ABSENT
from schemashim.schema.kinds import ALL_KINDS
from schemashim.schema.shape import Shape
from schemashim.source.names import snake_case

Finish = Callable[[Code], str]

_MAY_BE_REDUNDANT = "# type: ignore[redundant-cast, unused-ignore]"


def adapter_module(contract: Contract, plan: Plan, risks: Risks) -> str:
    return _AdapterWriter(contract, plan, risks).module()


def _returning(value: Code) -> str:
    return f"return {value.text}"


def _is_untyped(root: Shape) -> bool:
    """Its type is `dict[str, Any]` or `list[Any]`, as that of the adapter's result may be."""
    children = root.children().items()
    return all(step is paths.EACH and child.kinds == ALL_KINDS for step, child in children)


class _AdapterWriter:
    def __init__(self, contract: Contract, plan: Plan, risks: Risks) -> None:
        self._contract = contract
        self._plan = plan
        self._risks = risks
        self._calls = Calls(plan, snake_case(contract.name))
        self._any = self._calls.imports.name("typing", "Any")
        self._result_type = f"{contract.model_name(plan.target)}Dict"
        self._functions: list[str] = []

    def module(self) -> str:
        plan, calls = self._plan, self._calls
        body = indented([self._docstring(), *self._public_body()])
        for index, name in calls.wanted:  # The list grows as functions call others.
            node = plan.nodes[index]
            value = calls.local(noun(node.where.source, calls.subject))
            statements = list(self._body(index, value, _returning))
            self._define(name, value, calls.free_variables(index), statements)
        return fill(
            "contract/adapter.py",
            contract=self._contract,
            plan=plan,
            imports=calls.imports.lines,
            constants=calls.constants,
            result_type=self._result_type,
            body=body,
            functions=self._functions,
        )

    def _docstring(self) -> str:
        sentences = [f"{step.sentence}." for step in steps_of(self._plan)]
        summary = verdict(self._plan, self._risks)
        if len(sentences) < 2:
            return docstring(" ".join([*(sentences or ["Carry every field as it is."]), summary]))
        return docstring(summary, "", *(f"- {sentence}" for sentence in sentences))

    def _public_body(self) -> Iterator[str]:
        plan, calls = self._plan, self._calls
        value = calls.local(calls.subject)
        checked = f"{calls.source}.check(payload)"
        if not all(
            plan.source.schema.root.guarantees(one.steps) for one in plan.source.copies.values()
        ):
            checked = f"{calls.source}.with_valid_originals({checked})"
        is_typed = self._is_typed_throughout(plan.nodes[0], value)
        body = list(self._body(0, value, _returning if is_typed else self._finish))
        if not re.search(rf"(?<![\w'\"]){value}(?![\w'\"])", "\n".join(body)):
            yield checked
        else:
            yield f"{value} = {checked}" if is_typed else f"{value}: {self._any} = {checked}"
        yield from body

    def _is_typed_throughout(self, root: Node, value: str) -> bool:
        """Whether mypy can follow the adapter from one TypedDict to the other."""
        if self._risks.needs_output_check or root.source.kinds | root.target.kinds != {"object"}:
            return False
        if len(root.objects) != 1 or root.readings or not root.objects[0].source.properties:
            return False
        [inner] = root.objects
        nodes = [self._plan.nodes[link.node] for link in inner.links]
        return (
            all(not (node.source.kinds | node.target.kinds) & {"object", "array"} for node in nodes)
            and all(node.identical or node.target.constants is None for node in nodes)
            and all(node.conversion or node.source.kinds <= node.target.kinds for node in nodes)
            and all(isinstance(fill.value, str | int) for fill in inner.fills)
            and self._plan.changes(inner)
            and ObjectWriter(self._calls, inner, value).as_literal() is not None
        )

    def _finish(self, result: Code) -> str:
        plan, calls = self._plan, self._calls
        text = result.text
        if plan.target.copies:
            policy = plan.mapping.unknown_keys
            text = f"{calls.target}.with_copies({text}{f', {policy!r}' * (policy != 'reject')})"
        if self._risks.needs_output_check:
            return f"return {calls.target}.accept({text})"
        cast = f"return {calls.imports.name('typing', 'cast')}({self._result_type!r}, {text})"
        return f"{cast}  {_MAY_BE_REDUNDANT}" if _is_untyped(plan.target.schema.root) else cast

    def _define(self, name: str, value: str, variables: list[str], body: list[str]) -> None:
        signature = ", ".join(f"{variable}: {self._any}" for variable in [value, *variables])
        self._functions.append(
            "\n".join([f"def {name}({signature}) -> {self._any}:", *indented(body)])
        )

    def _body(self, index: int, name: str, finish: Finish) -> Iterator[str]:
        plan, calls, value = self._plan, self._calls, Code(name)
        node = plan.nodes[index]
        needed = set().union(
            *(plan.variables[child] for child in node.children), variables_used(node)
        )
        for reading, steps in node.readings:
            if reading.sibling in needed:
                yield from self._read(reading, steps, value)
        if node.conversion:
            yield finish(calls.converted(node.conversion, value, "", "null" in node.source.kinds))
            return
        if node.boxed:
            box = calls.box
            yield f"{box} = {literal({BOX: value})}"
            yield from self._object(
                node.objects[0], box, lambda r: finish(calls.call(descent.unbox, r))
            )
            return
        for part in node.parts:
            test = calls.call(
                descent.fits, Code(calls.source), value, *plan.nodes[part].source.options
            )
            yield f"if {test.text}:\n    {finish(calls.adapted(part, value, ''))}"
        if node.items is not None and node.items in plan.changing:
            each = finish(calls.call(descent.each, calls.function(node.items), value))
            if node.source.kinds == {"array"}:
                yield each
                return
            yield f"if isinstance({name}, {calls.imports.runtime('values', 'ARRAY')}):\n    {each}"
        if not any(map(self._plan.changes, node.objects)):
            yield finish(value)
            return
        if node.source.kinds != {"object"}:
            yield f"if not isinstance({name}, dict):\n    {finish(value)}"
        if len(node.objects) == 1:
            yield from self._object(node.objects[0], name, finish)
        else:
            yield from self._branches(index, name, finish)

    def _read(self, reading: Reading, steps: paths.Steps | None, value: Code) -> Iterator[str]:
        calls = self._calls
        name = calls.variable(reading.sibling)
        otherwise = (
            calls.absent if reading.otherwise is ABSENT else calls.value(reading.otherwise).text
        )
        if steps is None:
            yield f"{name}: {self._any} = {otherwise}"
            return
        at = paths.join(steps)
        yield f"{name} = {calls.call(paths.lookup, value, at).text if steps else value.text}"
        if reading.conversion:
            converted = calls.converted(reading.conversion, Code(name), at, nullable=True)
            yield f"if {name} is not {calls.absent}:\n    {name} = {converted.text}"
        if reading.otherwise is not ABSENT:
            yield f"if {name} is {calls.absent}:\n    {name} = {otherwise}"

    def _object(self, inner: ObjectPlan, name: str, finish: Finish) -> Iterator[str]:
        writer = ObjectWriter(self._calls, inner, name)
        if whole := writer.as_literal():
            yield finish(whole)
        else:
            yield from writer.statements()
            yield finish(writer.result)

    def _branches(self, index: int, name: str, finish: Finish) -> Iterator[str]:
        calls, node = self._calls, self._plan.nodes[index]
        variants = [inner.source.variants[0] for inner in node.objects]
        key = discriminator(variants)
        tags = [variant.properties[key].constants or [] if key else [None] for variant in variants]
        functions = [
            self._branch(inner, own[0]) if self._plan.changes(inner) else None
            for inner, own in zip(node.objects, tags, strict=True)
        ]
        if text_discriminator(variants) is None:
            branches = dict(zip((variant.applied for variant in variants), functions, strict=True))
            yield finish(calls.call(descent.by_branch, Code(calls.source), Code(name), branches))
            return
        for own, function in zip(tags, functions, strict=True):
            test = f"== {own[0]!r}" if len(own) == 1 else f"in {tuple(own)!r}"
            if function:
                yield f"if {name}[{key!r}] {test}:\n    {finish(Code(f'{function.text}({name})'))}"
        yield finish(Code(name))

    def _branch(self, inner: ObjectPlan, tag: object) -> Code:
        calls = self._calls
        hint = snake_case(tag) if isinstance(tag, str) else None
        name = calls.function_name(inner.where.source, hint)
        value = calls.local(hint or noun(inner.where.source, calls.subject))
        used = set().union(*(self._plan.variables[child] for child in inner.children))
        used.update(variables_in([fill.value for fill in inner.fills]))
        variables = [calls.variable(variable) for variable in sorted(used, key=repr)]
        self._define(name, value, variables, list(self._object(inner, value, _returning)))
        return calls.bound(name, variables)
