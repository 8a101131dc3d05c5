"""Code that may meet a changing payload although no value is followed to it."""

import re
from collections.abc import Iterator

import libcst as cst
from libcst.helpers import get_full_name_for_node

from schemashim.commands.codemod.access import access_of, text_of
from schemashim.commands.codemod.analysis import EVERYDAY_METHODS, exported, members_with_data
from schemashim.commands.codemod.inference import Inference
from schemashim.commands.codemod.raw_payloads import RawPayloads
from schemashim.commands.codemod.route import Route
from schemashim.commands.codemod.sources import SourceFile
from schemashim.commands.codemod.syntax import (
    call_of,
    call_with,
    is_expression,
    is_target,
    last_name,
)
from schemashim.commands.codemod.values import NOTHING, Function, Imported, Instance, Value

_SCOPE_READERS = ("locals", "vars", "globals", "eval", "exec")
_INCURIOUS = ("isinstance", "super", "type", "id")
_DUMPING = ("dump", "dump_json", "dict", "dict__", "json", "_replace")


class BlindSpots:
    def __init__(self, inference: Inference, route: Route) -> None:
        self._inference = inference
        self._sources = inference.sources
        self._route = route
        self._raw = RawPayloads(inference, route)
        self.members = {
            file.path: {
                name for name, value in members_with_data(inference, file) if self._changes(value)
            }
            for file in self._sources.files
        }
        """The attributes and methods that give a changing payload, by file."""
        self._names = set().union(*self.members.values())

    def _changes(self, value: Value) -> bool:
        return self._route.changes(self._inference.carried(value))

    def in_file(self, file: SourceFile) -> Iterator[tuple[cst.CSTNode, str]]:
        """Each such place, with what to decide there."""
        yield from self._raw.reads(file)
        for node in file.parents:
            for check in (
                self._unknown_owner,
                self._opened_holder,
                self._literal,
                self._named_in_text,
                self._named_in_error,
                self._whole_scope,
            ):
                if question := check(node):
                    yield node, question

    def _unknown_owner(self, node: cst.CSTNode) -> str | None:
        """`order.quote.price` is read from a payload or not, by what `order` is."""
        if not isinstance(node, cst.Attribute) or node.attr.value not in self._names:
            return None
        inference, name = self._inference, node.attr.value
        owner = inference.value(node.value)
        if isinstance(owner, Instance) and not self._changes(inference.value(node)):
            heirs = inference.classes.subclasses(owner.node)
            if any(
                self._changes(inference.classes.member(heir, name, is_bound=True)) for heir in heirs
            ):
                return (
                    f"in a subclass .{name} gives a payload that changes; annotate it in this class"
                )
        if owner is not None and owner is not NOTHING:
            return None
        result = call_of(self._sources, node) or node
        access = access_of(self._sources.parent(result))
        if (
            name in EVERYDAY_METHODS
            and result is not node
            and not (access and f'"{access.name}"' in self._route.changing_names)
        ):
            return None
        return f".{name} may give a payload that changes; annotate its owner"

    def _opened_holder(self, node: cst.CSTNode) -> str | None:
        """One of the user's objects that holds a payload can be unpacked, dumped or matched."""
        inference = self._inference
        if not (self._is_opened(node) and is_expression(self._sources, node)):
            return None
        holder, call = inference.value(node), call_with(self._sources, node)
        if not isinstance(holder, Instance):
            return None
        members = list(inference.classes.members(holder.node).values())
        if not (call and inference.builtin(call.func) == "getattr"):
            members = [member for member in members if not isinstance(member, Function)]
        if any(map(self._changes, members)):
            return "the payload that this holds cannot be followed from here; read its fields"
        return None

    def _is_opened(self, node: cst.CSTNode) -> bool:
        if call := call_with(self._sources, node):
            is_foreign = isinstance(self._inference.value(call.func), Imported)
            return is_foreign and self._inference.builtin(call.func) not in _INCURIOUS
        match parent := self._sources.parent(node):
            case cst.Assign(targets=[cst.AssignTarget(cst.Tuple()), *_]):
                return True
            case cst.Attribute(attr=name):
                return name.value.endswith(_DUMPING)
        is_unpacked = isinstance(
            parent, cst.Match | cst.For | cst.CompFor | cst.StarredElement | cst.Subscript
        )
        return is_unpacked and not is_target(self._sources, node)

    def _literal(self, node: cst.CSTNode) -> str | None:
        """A payload that is written out in the code would stay in the old version."""
        is_literal = isinstance(node, cst.SimpleString) or (
            isinstance(node, cst.Dict) and node.elements
        )
        if is_literal and self._route.changes(self._receiver(node)):
            return "this payload is written out in the old version; rewrite it by hand"
        return None

    def _receiver(self, node: cst.CSTNode) -> Value:
        inference, parent = self._inference, self._sources.parent(node)
        if isinstance(parent, cst.AnnAssign):
            return inference.value(parent.target)
        if isinstance(parent, cst.Return):
            function = self._sources.enclosing(parent, cst.FunctionDef)
            return (
                inference.functions.result(function)
                if isinstance(function, cst.FunctionDef)
                else None
            )
        return self._raw.taken_for(node)

    def _named_in_text(self, node: cst.CSTNode) -> str | None:
        """As the target of a mock or of `getattr`, a parser's name would stay behind."""
        name = (text_of(node) or "").rpartition(".")[2]
        if name in (f"{verb}_{self._route.source.identifier}" for verb in ("parse", "check")):
            return f"this names {name} in a string; decide whether it is to move too"
        return None

    def _named_in_error(self, node: cst.CSTNode) -> str | None:
        """An error's path, and so its message, is in the names of the version that was read."""
        words = re.split(r"[.:\s]", text_of(node) or "")
        if self._route.changing_names.isdisjoint(f'"{word}"' for word in words):
            return None
        test = self._sources.enclosing(node, cst.Comparison, cst.Call, cst.Match)
        handler = self._sources.enclosing(test, cst.ExceptHandler)
        if not (isinstance(handler, cst.ExceptHandler) and handler.name):
            return None
        if isinstance(test, cst.Call | cst.Match):
            test = test.func if isinstance(test, cst.Call) else test.subject
        error, code = last_name(handler.name.name), cst.Module([]).code_for_node(test)
        if re.search(rf"\b({error}\.path\b|str\({error}\))", code):
            return "this looks for a field that changes in an error; decide which to look for"
        return None

    def _whole_scope(self, node: cst.CSTNode) -> str | None:
        inference = self._inference
        if (
            isinstance(node, cst.ImportFrom)
            and isinstance(node.names, cst.ImportStar)
            and node.module
        ):
            module = inference.names.anchored(node, get_full_name_for_node(node.module) or "")
            home = self._sources.module(module)
            if inference.symbols.contract_of(module) or (home and exported(inference, home)):
                return "what `import *` binds cannot be followed; import the names"
        if isinstance(node, cst.Call) and inference.builtin(node.func) in _SCOPE_READERS:
            scope = self._sources.scope(node)
            values = (
                (inference.names.value(one.name, node) for one in scope.assignments)
                if scope
                else ()
            )
            if any(map(self._route.changes, values)):
                return (
                    "this can reach a payload that changes, and cannot be followed; name its fields"
                )
        return None
