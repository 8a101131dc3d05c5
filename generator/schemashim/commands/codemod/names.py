"""What variables and imported names are bound to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import libcst as cst
from libcst.metadata import Assignment

from schemashim.commands.codemod.reaching import reaching_binding
from schemashim.commands.codemod.syntax import call_of, imported_names
from schemashim.commands.codemod.values import (
    NOTHING,
    Class,
    Function,
    Imported,
    Keyed,
    Many,
    Row,
    Value,
    agreed,
    data_in,
)

if TYPE_CHECKING:
    from schemashim.commands.codemod.inference import Inference


class Names:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._sources = inference.sources

    def bindings(
        self, name: str, where: cst.CSTNode
    ) -> tuple[list[cst.CSTNode], list[cst.CSTNode]]:
        """The nodes that bind a name as it is seen from a place, and the nodes that use it."""
        scope = self._sources.scope(where)
        assignments = [one for one in scope[name] if isinstance(one, Assignment)] if scope else []
        uses = {access.node for one in assignments for access in one.references}
        return [one.node for one in assignments], [*uses]

    def value(self, name: str, where: cst.CSTNode) -> Value:
        """By its annotation, else by the binding that surely reaches here, else by all of them."""
        bindings, uses = self.bindings(name, where)
        if not bindings:
            return Imported(f"builtins.{name}")
        if len(bindings) > 1 and isinstance(where, cst.Name) and not self.declared(bindings):
            reaching = reaching_binding(self._sources, where, bindings)
            bindings = [reaching] if reaching else bindings
        key = name, frozenset(bindings)
        return self._inference.remembered(key, lambda: self.held(name, bindings, uses))

    def declared(self, bindings: Iterable[cst.CSTNode]) -> list[Value]:
        return [*filter(None, map(self._inference.annotations.declared, bindings))]

    def held(self, name: str, bindings: list[cst.CSTNode], uses: Iterable[cst.CSTNode]) -> Value:
        """What a variable or an attribute with these bindings and uses holds."""
        if declared := self.declared(bindings):
            return agreed(declared)
        return agreed(
            [*(self._bound_by(node, name) for node in bindings), *map(self.added_to, uses)]
        )

    def added_to(self, container: cst.CSTNode) -> Value:
        """What a container is, going by a use such as `.append(x)` or `[key] = x`."""
        inference, parent = self._inference, self._sources.parent(container)
        if isinstance(parent, cst.Subscript) and parent.value is container:
            stored = self.assigned_to(parent) or self.added_to(parent)
            return Keyed(stored) if any(data_in(stored)) else NOTHING
        call = call_of(self._sources, parent)
        if isinstance(parent, cst.Attribute) and call and len(call.args) == 1:
            if parent.attr.value == "append":
                return Many(inference.value(call.args[0].value))
            if parent.attr.value == "extend":
                return Many(inference.element(inference.value(call.args[0].value)))
        return NOTHING

    def _bound_by(self, node: cst.CSTNode, name: str) -> Value:
        match node:
            case cst.FunctionDef():
                return Function(node)
            case cst.ClassDef():
                return Class(node)
            case cst.Param():
                return self._inference.functions.passed_to(node)
            case cst.Import() | cst.ImportFrom():
                for alias, dotted in imported_names(node):
                    if (alias.evaluated_alias or alias.evaluated_name) == name:
                        return self.imported(self.anchored(node, dotted))
                return Imported(name)
        return self.assigned_to(node)

    def assigned_to(self, target: cst.CSTNode) -> Value:
        inference, parent = self._inference, self._sources.parent(target)
        holder = self._sources.parent(parent)
        match parent, holder:
            case cst.AssignTarget(), cst.Assign(value=value):
                return inference.value(value)
            case cst.AnnAssign() | cst.NamedExpr() as assignment, _ if assignment.target is target:
                return inference.value(assignment.value) if assignment.value else NOTHING
            case cst.For() | cst.CompFor() as loop, _ if loop.target is target:
                return inference.element(inference.value(loop.iter))
            case cst.StarredElement(), cst.Tuple() | cst.List() as row:
                return Many(inference.element(self.assigned_to(row)))
            case cst.Element() as element, cst.Tuple() | cst.List() as row:
                whole = self.assigned_to(row)
                if isinstance(whole, Row) and len(whole.elements) == len(row.elements):
                    return whole.elements[row.elements.index(element)]
                return inference.element(whole)
        return None

    def anchored(self, statement: cst.Import | cst.ImportFrom, dotted: str) -> str:
        """The name from the root of the file system, where it is relative or a neighbour's."""
        folder = self._sources.file_of(statement).path.absolute().parent
        dots = len(statement.relative) if isinstance(statement, cst.ImportFrom) else 0
        if not dots and not (folder / f"{dotted.partition('.')[0]}.py").exists():
            return dotted
        return ".".join([*folder.parts[1 : len(folder.parts) - max(dots - 1, 0)], dotted])

    def imported(self, dotted: str) -> Value:
        """A name from one of the user's own modules is whatever it is there."""
        module, _, name = dotted.rpartition(".")
        home = self._sources.module(module)
        if home and home.module.body and self.bindings(name, home.module.body[0])[0]:
            value = self.value(name, home.module.body[0])
            if value and value is not NOTHING:
                return value
        return Imported(dotted)
