"""Whether a value is still followed after its use. Any use that is not listed here loses it."""

import libcst as cst

from schemashim.commands.codemod.access import access_of
from schemashim.commands.codemod.functions import ORDERING
from schemashim.commands.codemod.inference import ONE_ELEMENT, SAME_ELEMENTS, Inference
from schemashim.commands.codemod.reaching import reaching_binding
from schemashim.commands.codemod.route import Route
from schemashim.commands.codemod.syntax import call_of, call_with, is_target, is_wrapped
from schemashim.commands.codemod.values import Data, Function, Keyed, Many, Value, data_in

_PASSING = SAME_ELEMENTS | ONE_ELEMENT | {"enumerate", "zip", "filter"}
_COLLECTING = (
    cst.ListComp,
    cst.GeneratorExp,
    cst.DictComp,
    cst.Await,
    cst.IfExp,
    cst.BooleanOperation,
)


class Escapes:
    def __init__(self, inference: Inference, route: Route) -> None:
        self._inference = inference
        self._sources = inference.sources
        self._route = route

    def is_followed(self, node: cst.CSTNode) -> bool:
        inference, parent = self._inference, self._sources.parent(node)
        value = inference.value(node)
        if isinstance(value, Function):
            return call_of(self._sources, node) is not None
        if is_target(self._sources, node) or _is_compared_by_identity(parent):
            return True
        if self._is_tested(node):
            return self._route.keeps_truth(value)
        match parent:
            case cst.Expr():
                return True
            case cst.Attribute():
                return self._is_followed_through(parent, value)
            case cst.Subscript() if parent.value is node:
                return bool(
                    (access := access_of(parent)) and inference.field(access)
                ) or self._holds(parent)
            case cst.Assign():
                return all(self._receives(target.target, value) for target in parent.targets)
            case cst.AnnAssign(target=target) | cst.NamedExpr(target=target):
                return self._receives(target, value)
            case cst.For(target=target) | cst.CompFor(target=target):
                element = inference.element(value)
                return self._receives(target, element) if element else bool(inference.entry(value))
            case cst.Return() | cst.Yield():
                return self._is_returned(
                    parent, Many(value) if isinstance(parent, cst.Yield) else value
                )
            case cst.Arg() if call := call_with(self._sources, node):
                return not parent.star and self._is_followed_into(call, parent, value)
            case cst.Element():
                return self._holds(self._sources.parent(parent))
            case cst.ComparisonTarget(operator=cst.In() | cst.NotIn()):
                return bool(inference.entry(value)) or tested_key(inference, node) is not None
        is_key = getattr(parent, "key", None) is node
        return isinstance(parent, _COLLECTING) and self._holds(parent) and not is_key

    def is_symbol_followed(self, node: cst.CSTNode) -> bool:
        """For a generated parser or type."""
        inference, parent = self._inference, self._sources.parent(node)
        if call := call_with(self._sources, node):
            return self._holds(call) or inference.builtin(call.func) == "isinstance"
        if isinstance(parent, cst.Call) or is_target(self._sources, node):
            return True
        if isinstance(parent, cst.Attribute):
            return inference.symbol(parent) is not None
        if isinstance(parent, cst.Assign):
            return all(self._receives(one.target, inference.value(node)) for one in parent.targets)
        match self._sources.enclosing(
            node, cst.Annotation, cst.BaseSmallStatement, cst.BaseStatement
        ):
            case (
                cst.Annotation(annotation=hint)
                | cst.Assign(value=hint)
                | cst.AnnAssign(value=cst.BaseExpression() as hint)
            ):
                return any(data_in(inference.annotations.meaning(hint, hint)))
        return False

    def _holds(self, node: cst.CSTNode) -> bool:
        return any(data_in(self._inference.value(node)))

    def _is_tested(self, node: cst.CSTNode) -> bool:
        """Whether only the value's truth is used."""
        parent, call = self._sources.parent(node), call_with(self._sources, node)
        if isinstance(parent, cst.BooleanOperation):
            is_guard = isinstance(parent.operator, cst.And) and parent.left is node
            return is_guard or self._is_tested(parent)
        if isinstance(parent, cst.UnaryOperation):
            return isinstance(parent.operator, cst.Not)
        return getattr(parent, "test", None) is node or bool(
            call and self._inference.builtin(call.func) == "bool"
        )

    def _is_returned(self, exit: cst.CSTNode, value: Value) -> bool:
        function = self._sources.enclosing(exit, cst.FunctionDef, cst.Lambda)
        if not isinstance(function, cst.FunctionDef) or is_wrapped(function):
            return False
        is_called_unseen = function.name.value.startswith("__") and function.name.value.endswith(
            "__"
        )
        return not is_called_unseen and self._alike(
            self._inference.functions.result(function), value
        )

    def _is_followed_through(self, attribute: cst.Attribute, owner: Value) -> bool:
        call, method = call_of(self._sources, attribute), attribute.attr.value
        if call is None:
            return self._holds(attribute)
        if method == "sort":
            return any(self._inference.functions.follows(one.value) for one in call.args)
        is_keys = method == "keys" and bool(self._inference.entry(owner))
        is_addition = method in ("append", "extend") and isinstance(owner, Many)
        return self._holds(call) or is_keys or is_addition

    def _receives(self, target: cst.CSTNode, value: Value) -> bool:
        inference = self._inference
        if isinstance(target, cst.Tuple | cst.List):
            parts = [one.value for one in target.elements]
            given = [(part, inference.names.assigned_to(part)) for part in parts]
            is_whole = any(any(data_in(one)) for _, one in given)
            return not any(data_in(value)) or (
                is_whole and all(self._receives(*p) for p in given if any(data_in(p[1])))
            )
        if isinstance(target, cst.Subscript) and not self._is_own(target.value):
            return False
        if isinstance(target, cst.Name):
            bindings, uses = inference.names.bindings(target.value, target)
            unsure = [use for use in uses if not reaching_binding(self._sources, use, bindings)]
            if not all(
                self._alike(inference.value(use), value)
                for use in unsure
                if isinstance(use, cst.Name)
            ):
                return False
        return self._alike(inference.value(target), value)

    def _is_own(self, container: cst.CSTNode) -> bool:
        """Not a parameter, whose caller would get what is put in it under another name."""
        if isinstance(container, cst.Subscript):
            return self._is_own(container.value)
        if not isinstance(container, cst.Name):
            return True
        bindings, _ = self._inference.names.bindings(container.value, container)
        return not any(isinstance(binding, cst.Param) for binding in bindings)

    def _is_followed_into(self, call: cst.Call, argument: cst.Arg, value: Value) -> bool:
        inference, functions = self._inference, self._inference.functions
        if symbol := inference.symbol(call.func):
            return (
                symbol.kind == "parser"
                and isinstance(value, Data)
                and value.version == symbol.data.version
            )
        if name := inference.builtin(call.func):
            if inference.entry(value) and name in _PASSING | {"len", "set"}:
                return True  # Only the keys of a map are read.
            if name in ORDERING | {"filter", "map"} and not any(
                functions.follows(one.value) for one in call.args
            ):
                return False
            is_counted = name == "len" and bool(inference.element(value))
            return (
                name in ("map", "isinstance")
                or is_counted
                or (name in _PASSING and self._holds(call))
            )
        if isinstance(call.func, cst.Attribute) and isinstance(
            added := inference.names.added_to(call.func.value), Many
        ):
            return self._is_own(call.func.value) and self._alike(
                inference.value(call.func.value), added
            )
        parameter = functions.parameter_for(argument)
        if parameter is None or inference.classes.is_overridden(
            self._sources.enclosing(parameter, cst.FunctionDef)
        ):
            return False
        return self._alike(functions.parameter(parameter), value)

    def _alike(self, receiver: Value, value: Value) -> bool:
        """A payload's list is also a list of its elements, and a class may serve at many paths."""
        inference = self._inference
        if receiver != value and isinstance(receiver, Many):
            return self._alike(receiver.element, inference.element(value))
        if receiver != value and isinstance(receiver, Keyed):
            return self._alike(receiver.element, inference.entry(value))
        if isinstance(receiver, Data) and isinstance(value, Data) and receiver.steps != value.steps:
            ours, theirs = (
                [shape.of_kind("object") for shape in inference.symbols.shapes(data)]
                for data in (receiver, value)
            )
            return receiver.form == value.form and ours == theirs and all(ours)
        return receiver == value


def _is_compared_by_identity(parent: cst.CSTNode) -> bool:
    target = parent.comparisons[0] if isinstance(parent, cst.Comparison) else parent
    return isinstance(target, cst.ComparisonTarget) and isinstance(
        target.operator, cst.Is | cst.IsNot
    )


def tested_string(inference: Inference, owner: cst.CSTNode) -> cst.SimpleString | None:
    """The string of `"key" in owner`."""
    target = inference.sources.parent(owner)
    match target, inference.sources.parent(target):
        case cst.ComparisonTarget(cst.In() | cst.NotIn()), cst.Comparison(
            cst.SimpleString() as string, [_]
        ):
            return string
    return None


def tested_key(inference: Inference, owner: cst.CSTNode) -> tuple[cst.SimpleString, Data] | None:
    """The same where it is a declared field, with that field."""
    string, data = tested_string(inference, owner), inference.value(owner)
    if string and isinstance(data, Data) and data.form == "dict":
        key = str(string.evaluated_value)
        return (string, data.child(key)) if key in inference.symbols.attributes(data) else None
    return None
