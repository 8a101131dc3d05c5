"""Whether a value is still followed after its use. Any use that is not listed here loses it."""

import libcst as cst

from schemashim.codemod.access import access_of
from schemashim.codemod.bindings import decorators
from schemashim.codemod.inference import ONE_ELEMENT, SAME_ELEMENTS, Inference
from schemashim.codemod.values import Data, Function, Many, Value, data_in

_INDIFFERENT = {"len", "bool", "isinstance"}
_PASSING = SAME_ELEMENTS | ONE_ELEMENT | {"enumerate", "zip", "filter"}
_ORDERING = {"sorted", "min", "max"}
_HARMLESS_DECORATORS = {
    "staticmethod",
    "classmethod",
    "property",
    "cached_property",
    "cache",
    "lru_cache",
}


class Escapes:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._sources = inference.sources
        self._bindings = inference.bindings

    def is_followed(self, node: cst.CSTNode) -> bool:
        inference, parent, value = (
            self._inference,
            self._sources.parent(node),
            self._inference.value(node),
        )
        if isinstance(value, Function):
            return isinstance(parent, cst.Call) and parent.func is node
        if self._bindings.is_target(node) or self._is_only_tested(node):
            return True
        match parent:
            case cst.Attribute():
                return self._is_followed_through(parent, value)
            case cst.Subscript() if parent.value is node:
                access = access_of(parent)
                return bool(access and inference.field(access)) or self._holds(parent)
            case cst.Assign():
                return all(self._receives(target.target, value) for target in parent.targets)
            case cst.AnnAssign(target=target) | cst.NamedExpr(target=target):
                return self._receives(target, value)
            case cst.For(target=target) | cst.CompFor(target=target):
                element = inference.element(value)
                return self._receives(target, element) if element else bool(inference.entry(value))
            case cst.Return() | cst.Yield():
                function = self._sources.enclosing(parent, cst.FunctionDef, cst.Lambda)
                if (
                    not isinstance(function, cst.FunctionDef)
                    or decorators(function) - _HARMLESS_DECORATORS
                ):
                    return False
                return self._bindings.of_result(function) == (
                    Many(value) if isinstance(parent, cst.Yield) else value
                )
            case cst.Arg():
                return not parent.star and self._is_followed_into(parent, value)
            case cst.Element():
                return self._holds(self._sources.parent(parent))
            case cst.BooleanOperation(operator=cst.And()) if parent.left is node:
                return True
            case cst.ComparisonTarget(operator=cst.In() | cst.NotIn()):
                return bool(inference.entry(value)) or tested_key(inference, node) is not None
            case (
                cst.Await()
                | cst.IfExp()
                | cst.BooleanOperation()
                | cst.ListComp()
                | cst.GeneratorExp()
                | cst.DictComp()
            ):
                return self._holds(parent) and getattr(parent, "key", None) is not node
        return False

    def is_symbol_followed(self, node: cst.CSTNode) -> bool:
        """For a generated parser or type."""
        inference, parent = self._inference, self._sources.parent(node)
        holder = self._sources.enclosing(node, cst.Annotation, cst.BaseStatement)
        if isinstance(holder, cst.Annotation):
            return any(data_in(inference.annotated(holder.annotation, holder.annotation)))
        match parent:
            case cst.Call() | cst.AssignTarget():
                return True
            case cst.Attribute():
                return inference.symbol(parent) is not None
            case cst.Assign():
                return all(
                    inference.value(one.target) == inference.value(node) for one in parent.targets
                )
            case cst.Arg() if isinstance(call := self._sources.parent(parent), cst.Call):
                return self._holds(call) or inference.builtin(call.func) == "isinstance"
        return False

    def _holds(self, node: cst.CSTNode) -> bool:
        return any(data_in(self._inference.value(node)))

    def _is_only_tested(self, node: cst.CSTNode) -> bool:
        parent = self._sources.parent(node)
        match parent:
            case cst.Expr() | cst.UnaryOperation(operator=cst.Not()):
                return True
            case cst.Comparison(comparisons=[target]) | (cst.ComparisonTarget() as target):
                return isinstance(target.operator, cst.Is | cst.IsNot)
            case cst.BooleanOperation():
                return self._is_only_tested(parent)
        return getattr(parent, "test", None) is node

    def _is_followed_through(self, attribute: cst.Attribute, owner: Value) -> bool:
        call = self._sources.parent(attribute)
        if self._holds(attribute):
            return True
        if not isinstance(call, cst.Call) or call.func is not attribute:
            return False
        method = attribute.attr.value
        is_keys = method == "keys" and bool(self._inference.entry(owner))
        return self._holds(call) or is_keys or (method == "append" and isinstance(owner, Many))

    def _receives(self, target: cst.CSTNode, value: Value) -> bool:
        if not any(data_in(value)):
            return True
        if isinstance(target, cst.Tuple | cst.List):
            parts = [one.value for one in target.elements if isinstance(one, cst.Element)]
            values = [self._bindings.assigned_to(part) for part in parts]
            is_whole = len(parts) == len(target.elements) and {
                d for v in values for d in data_in(v)
            } >= {*data_in(value)} - _containers(value)
            return is_whole and any(values) and all(map(self._receives, parts, values))
        return _alike(self._inference, self._inference.value(target), value)

    def _is_followed_into(self, argument: cst.Arg, value: Value) -> bool:
        inference, call = self._inference, self._sources.parent(argument)
        if not isinstance(call, cst.Call):
            return False
        name, symbol = inference.builtin(call.func), inference.symbol(call.func)
        if symbol:
            return (
                symbol.kind == "parser"
                and isinstance(value, Data)
                and value.version == symbol.data.version
            )
        if name in _ORDERING | {"filter", "map"}:
            callbacks = [one.value for one in call.args if isinstance(one.value, cst.Lambda)]
            if not any(map(self._bindings.given_to_callback, callbacks)):
                return False
        if name:
            is_countable = bool(inference.element(value) or inference.entry(value))
            return (
                name == "map"
                or (name in _PASSING and self._holds(call))
                or (name in _INDIFFERENT and (name != "len" or is_countable))
            )
        if isinstance(call.func, cst.Attribute) and self._bindings.appended_to(call.func.value):
            return inference.value(call.func.value) == Many(value)
        parameter = self._bindings.parameter_for(argument)
        return parameter is not None and _alike(
            inference, self._bindings.of_parameter(parameter), value
        )


def _containers(value: Value) -> set[Data]:
    return {value} if isinstance(value, Data) else set()


def _alike(inference: Inference, receiver: Value, value: Value) -> bool:
    """A payload's list is also a list of its elements, and a class may serve at many paths."""
    if isinstance(receiver, Many):
        return _alike(inference, receiver.element, inference.element(value))
    if isinstance(receiver, Data) and isinstance(value, Data) and receiver.steps != value.steps:
        objects = [
            [shape.of_kind("object") for shape in inference.symbols.shapes(d)]
            for d in (receiver, value)
        ]
        return receiver.form == value.form and objects[0] == objects[1] and all(objects[0])
    return receiver == value


def tested_key(inference: Inference, owner: cst.CSTNode) -> tuple[cst.SimpleString, Data] | None:
    """The string and the field of `"key" in owner`."""
    target = inference.sources.parent(owner)
    comparison, value = inference.sources.parent(target), inference.value(owner)
    match comparison, value:
        case (
            cst.Comparison(
                left=cst.SimpleString() as string,
                comparisons=[cst.ComparisonTarget(cst.In() | cst.NotIn())],
            ),
            Data(form="dict") as data,
        ) if (key := string.evaluated_value) in inference.symbols.attributes(data):
            return string, data.child(str(key))
    return None
