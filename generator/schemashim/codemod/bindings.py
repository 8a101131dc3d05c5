"""What names, attributes, parameters and results are bound to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import libcst as cst
from libcst.helpers import get_full_name_for_node
from libcst.metadata import Assignment, BaseAssignment

from schemashim.codemod.values import (
    NOTHING,
    Class,
    EnvelopeReader,
    Function,
    Imported,
    Instance,
    Keyed,
    Many,
    Row,
    Value,
    agreed,
    data_in,
)

if TYPE_CHECKING:
    from schemashim.codemod.inference import Inference

_TAKING_KEYS = {"sorted", "min", "max"}


def decorators(node: cst.FunctionDef) -> set[str]:
    return {
        (get_full_name_for_node(one.decorator) or "").rpartition(".")[2] for one in node.decorators
    }


def imported_names(statement: cst.Import | cst.ImportFrom) -> Iterator[tuple[cst.ImportAlias, str]]:
    """Each alias, with the dotted name that it imports."""
    module = ""
    if isinstance(statement, cst.ImportFrom) and statement.module:
        module = f"{get_full_name_for_node(statement.module)}."
    for alias in () if isinstance(statement.names, cst.ImportStar) else statement.names:
        yield alias, module + alias.evaluated_name


class Bindings:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._sources = inference.sources

    def of_name(self, name: str, where: cst.CSTNode) -> Value:
        scope = self._sources.scope(where)
        assignments = frozenset(scope[name]) if scope else frozenset()
        if not assignments:  # `import a.b` is recorded as a binding of `a` too, so this is unbound.
            return None
        return self._inference.remembered(
            assignments, lambda: self._of_assignments(name, assignments)
        )

    def _of_assignments(self, name: str, assignments: frozenset[BaseAssignment]) -> Value:
        nodes = [one.node for one in assignments if isinstance(one, Assignment)]
        if not nodes:
            return Imported(f"builtins.{name}")
        if declared := [value for node in nodes if (value := self._declared(node))]:
            return agreed(declared)
        uses = {access.node for one in assignments for access in one.references}
        appended = [
            Many(self._inference.value(added)) for use in uses if (added := self.appended_to(use))
        ]
        return agreed([*(self._bound_by(node, name) for node in nodes), *appended])

    def appended_to(self, node: cst.CSTNode) -> cst.BaseExpression | None:
        """The `x` of `node.append(x)`."""
        method = self._sources.parent(node)
        match method, self._sources.parent(method):
            case cst.Attribute(attr=cst.Name("append")), cst.Call(args=[added]) as call if (
                call.func is method
            ):
                return added.value
        return None

    def _declared(self, target: cst.CSTNode) -> Value:
        """What an annotation says, if it is about a payload or one of the user's classes."""
        holder = target if isinstance(target, cst.Param) else self._sources.parent(target)
        if not isinstance(holder, cst.Param | cst.AnnAssign) or not holder.annotation:
            return None
        value = self._inference.annotated(
            holder.annotation.annotation, holder.annotation.annotation
        )
        if isinstance(holder, cst.Param) and holder.star in ("*", "**"):
            value = Many(value) if holder.star == "*" else Keyed(value)
        return value if is_informative(value) else None

    def _bound_by(self, node: cst.CSTNode, name: str) -> Value:
        match node:
            case cst.FunctionDef():
                return Function(node)
            case cst.ClassDef():
                return Class(node)
            case cst.Param():
                return self._passed_to(node)
            case cst.Import() | cst.ImportFrom():
                for alias, dotted in imported_names(node):
                    if (alias.evaluated_alias or alias.evaluated_name) == name:
                        return self.of_import(self.anchored(node, dotted))
                return Imported(name)
        return self.assigned_to(node)

    def assigned_to(self, target: cst.CSTNode) -> Value:
        inference, parent = self._inference, self._sources.parent(target)
        match parent:
            case cst.AssignTarget():
                return inference.value(
                    cst.ensure_type(self._sources.parent(parent), cst.Assign).value
                )
            case cst.AnnAssign(value=value) | cst.NamedExpr(value=value):
                return inference.value(value) if value else NOTHING
            case cst.For(iter=iterated) | cst.CompFor(iter=iterated):
                return inference.element(inference.value(iterated))
            case cst.Element() if isinstance(
                row := self._sources.parent(parent), cst.Tuple | cst.List
            ):
                whole = self.assigned_to(row)
                if isinstance(whole, Row) and len(whole.elements) == len(row.elements):
                    return whole.elements[row.elements.index(parent)]
                return inference.element(whole)
        return None

    def anchored(self, statement: cst.Import | cst.ImportFrom, dotted: str) -> str:
        """The name from the root of the file system, where it is relative or a neighbour's."""
        folder = self._sources.file_of(statement).path.absolute().parent
        dots = len(statement.relative) if isinstance(statement, cst.ImportFrom) else 0
        if not dots and not (folder / f"{dotted.partition('.')[0]}.py").exists():
            return dotted
        return ".".join([*folder.parts[1 : len(folder.parts) - max(dots - 1, 0)], dotted])

    def of_import(self, dotted: str) -> Value:
        """A name from one of the user's own modules is whatever it is there."""
        module, _, name = dotted.rpartition(".")
        homes = [
            file for file in self._sources.files if f".{file.dotted_name}".endswith(f".{module}")
        ]
        if module and len(homes) == 1 and homes[0].module.body:
            value = self.of_name(name, homes[0].module.body[0])
            if value and value is not NOTHING and value != Imported(f"builtins.{name}"):
                return value
        return Imported(dotted)

    def of_member(self, owner: cst.ClassDef, name: str, *, is_bound: bool) -> Value:
        value = self._inference.remembered((owner, name), lambda: self._of_member(owner, name))
        if not isinstance(value, Function):
            return value
        kinds = decorators(value.node)
        if kinds & {"property", "cached_property"}:
            return self.of_result(value.node)
        return Function(
            value.node, "classmethod" in kinds or (is_bound and "staticmethod" not in kinds)
        )

    def _of_member(self, owner: cst.ClassDef, name: str) -> Value:
        scope = self._sources.scope(owner.body.body[0]) if owner.body.body else None
        own = (
            [one.node for one in scope.assignments[name] if isinstance(one, Assignment)]
            if scope
            else []
        )
        uses = [
            node
            for node in self._attributes[name]
            if self._inference.value(node.value) == Instance(owner)
        ]
        stores = [node for node in uses if self.is_target(node)]
        if declared := [value for node in [*own, *stores] if (value := self._declared(node))]:
            return agreed(declared)
        if not own and not stores:
            bases = (self._inference.value(base.value) for base in owner.bases)
            return next(
                (self._of_member(base.node, name) for base in bases if isinstance(base, Class)),
                None,
            )
        appended = [
            Many(self._inference.value(added)) for use in uses if (added := self.appended_to(use))
        ]
        return agreed(
            [
                *(self._bound_by(node, name) for node in own),
                *map(self.assigned_to, stores),
                *appended,
            ]
        )

    def is_target(self, node: cst.CSTNode) -> bool:
        parent = self._sources.parent(node)
        if isinstance(parent, cst.Element | cst.StarredElement):
            return self.is_target(self._sources.parent(parent))
        return getattr(parent, "target", None) is node

    def of_result(self, function: cst.FunctionDef) -> Value:
        def find() -> Value:
            hint = function.returns.annotation if function.returns else None
            if hint and is_informative(declared := self._inference.annotated(hint, hint)):
                return declared
            exits = self._exits[function]
            values = [self._inference.value(one.value) if one.value else NOTHING for one in exits]
            return agreed(
                Many(v) if isinstance(one, cst.Yield) else v
                for one, v in zip(exits, values, strict=True)
            )

        return self._inference.remembered((function, "return"), find)

    def parameter_for(self, argument: cst.Arg) -> cst.CSTNode | None:
        """The name that an argument is bound to, in one of the user's functions or dataclasses."""
        call = self._sources.parent(argument)
        if not isinstance(call, cst.Call) or any(one.star for one in call.args):
            return None
        callee = self._inference.value(call.func)
        names: list[cst.Name] = []
        if isinstance(callee, Class):
            lines = (
                line for line in callee.node.body.body if isinstance(line, cst.SimpleStatementLine)
            )
            targets = (
                one.target for line in lines for one in line.body if isinstance(one, cst.AnnAssign)
            )
            names = [target for target in targets if isinstance(target, cst.Name)]
            callee = self.of_member(callee.node, "__init__", is_bound=True)
        by_keyword = names
        if isinstance(callee, Function):
            parameters = callee.node.params
            names = [one.name for one in (*parameters.posonly_params, *parameters.params)][
                callee.is_bound :
            ]
            by_keyword = names + [one.name for one in parameters.kwonly_params]
        if argument.keyword:
            return next((name for name in by_keyword if name.value == argument.keyword.value), None)
        index = call.args.index(argument)
        return names[index] if index < len(names) else None

    def of_parameter(self, name: cst.CSTNode) -> Value:
        holder = self._sources.parent(name)
        if not isinstance(holder, cst.Param):
            return self._declared(name)
        function = self._sources.enclosing(holder, cst.FunctionDef)
        return (
            self.of_name(holder.name.value, function.body)
            if isinstance(function, cst.FunctionDef)
            else None
        )

    def _passed_to(self, parameter: cst.Param) -> Value:
        function = self._sources.enclosing(parameter, cst.FunctionDef, cst.Lambda)
        if isinstance(function, cst.Lambda):
            return self.given_to_callback(function)
        assert isinstance(function, cst.FunctionDef)
        owner = self._sources.enclosing(function, cst.ClassDef, cst.FunctionDef)
        first = (*function.params.posonly_params, *function.params.params)[:1]
        if (
            isinstance(owner, cst.ClassDef)
            and first == (parameter,)
            and "staticmethod" not in decorators(function)
        ):
            return Class(owner) if "classmethod" in decorators(function) else Instance(owner)
        called = (
            owner
            if isinstance(owner, cst.ClassDef) and function.name.value == "__init__"
            else function
        )
        arguments = [one for call in self._calls[called.name.value] for one in call.args]
        passed = [
            self._inference.value(one.value)
            for one in arguments
            if self.parameter_for(one) is parameter.name
        ]
        return agreed(passed) if passed else None

    def given_to_callback(self, callback: cst.CSTNode) -> Value:
        """The elements that `sorted`, `min`, `max`, `filter` or `map` hand to a function."""
        argument = self._sources.parent(callback)
        call = self._sources.parent(argument)
        if (
            not isinstance(argument, cst.Arg)
            or not isinstance(call, cst.Call)
            or len(call.args) < 2
        ):
            return None
        name = self._inference.builtin(call.func)
        is_key = (
            name in _TAKING_KEYS
            and argument.keyword is not None
            and argument.keyword.value == "key"
        )
        if is_key or (name in ("filter", "map") and argument is call.args[0]):
            return self._inference.element(
                self._inference.value(call.args[0 if is_key else 1].value)
            )
        return None

    @cached_property
    def _attributes(self) -> dict[str, list[cst.Attribute]]:
        found = defaultdict(list)
        for node in self._sources.nodes():
            if isinstance(node, cst.Attribute):
                found[node.attr.value].append(node)
        return found

    @cached_property
    def _calls(self) -> dict[str, list[cst.Call]]:
        found = defaultdict(list)
        for node in self._sources.nodes():
            if isinstance(node, cst.Call):
                found[(get_full_name_for_node(node.func) or "").rpartition(".")[2]].append(node)
        return found

    @cached_property
    def _exits(self) -> dict[cst.CSTNode, list[cst.Return | cst.Yield]]:
        found = defaultdict(list)
        for node in self._sources.nodes():
            if isinstance(node, cst.Return | cst.Yield):
                found[self._sources.enclosing(node, cst.FunctionDef, cst.Lambda)].append(node)
        return found


def is_informative(value: Value) -> bool:
    inner = value.element if isinstance(value, Many | Keyed) else value
    return any(data_in(value)) or isinstance(inner, Instance | EnvelopeReader)
