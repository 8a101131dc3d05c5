"""What the attributes and methods of the user's classes give."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import libcst as cst
from libcst.metadata import Assignment

from schemashim.commands.codemod.syntax import decorators, is_target
from schemashim.commands.codemod.values import Class, Function, Instance, Value

if TYPE_CHECKING:
    from schemashim.commands.codemod.inference import Inference


class Classes:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._sources = inference.sources

    def member(self, owner: cst.ClassDef, name: str, *, is_bound: bool) -> Value:
        value = self._inference.remembered((owner, name), lambda: self._member(owner, name))
        if not isinstance(value, Function):
            return value
        kinds = decorators(value.node)
        if kinds & {"property", "cached_property"}:
            return self._inference.functions.result(value.node)
        return Function(
            value.node, "classmethod" in kinds or (is_bound and "staticmethod" not in kinds)
        )

    def _member(self, owner: cst.ClassDef, name: str) -> Value:
        holders = (
            node.value for node in self._sources.mentions[name] if isinstance(node, cst.Attribute)
        )
        instances = self._inference.by_value(("holders", name), holders).get(Instance(owner), ())
        uses = [self._sources.parent(node) for node in instances]
        bindings = self._definitions(owner).get(name, [])
        bindings += [node for node in uses if is_target(self._sources, node)]
        if bindings:
            return self._inference.names.held(name, bindings, uses)
        return next(filter(None, (self._member(base, name) for base in self._bases(owner))), None)

    def _definitions(self, owner: cst.ClassDef) -> dict[str, list[cst.CSTNode]]:
        scope = self._sources.scope(owner.body.body[0])
        found: dict[str, list[cst.CSTNode]] = {}
        for one in scope.assignments if scope else ():
            if isinstance(one, Assignment):
                found.setdefault(one.name, []).append(one.node)
        return found

    def _bases(self, owner: cst.ClassDef) -> list[cst.ClassDef]:
        values = (self._inference.value(base.value) for base in owner.bases)
        return [base.node for base in values if isinstance(base, Class) and base.node is not owner]

    def members(self, owner: cst.ClassDef) -> dict[str, Value]:
        """Those that the class's own code defines or stores."""
        stored = (node.attr.value for node in self._sources.stores[owner])
        return {
            name: self.member(owner, name, is_bound=True)
            for name in [*self._definitions(owner), *stored]
        }

    def subclasses(self, base: cst.ClassDef) -> Iterator[cst.ClassDef]:
        bases = (one.value for heir in self._sources.classes for one in heir.bases)
        mentions, family = self._inference.by_value("bases", bases), [base]
        for parent in family:  # The list grows.
            for mention in mentions.get(Class(parent), ()):
                heir = self._sources.enclosing(mention, cst.ClassDef)
                if isinstance(heir, cst.ClassDef) and heir not in family:
                    family.append(heir)
        return iter(family[1:])

    def is_overridden(self, method: cst.CSTNode) -> bool:
        """Whether a call of a method may reach a subclass's instead."""
        owner = self._sources.enclosing(method, cst.ClassDef, cst.FunctionDef)
        if not isinstance(method, cst.FunctionDef) or not isinstance(owner, cst.ClassDef):
            return False
        name = method.name.value
        return name != "__init__" and any(
            name in self._definitions(c) for c in self.subclasses(owner)
        )
