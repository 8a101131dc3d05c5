"""Reading and writing what is inside a value: attributes, items and elements."""

import libcst as cst

from schemashim.commands.codemod.access import access_of, index_of, last_name
from schemashim.commands.codemod.flow import Flow
from schemashim.commands.codemod.values import (
    LITERAL,
    Container,
    Data,
    FlowCell,
    Instance,
    Unknown,
    Value,
    is_string,
)
from schemashim.runtime.paths import EACH

# A loop such as `node = node.next` would make longer paths for ever.
_MOST_PATHS = 100


def field(flow: Flow, owner: Value, node: cst.CSTNode) -> Data | None:
    """The declared field that the node names."""
    access = access_of(node) if isinstance(owner, Data) else None
    if (
        access
        and isinstance(owner, Data)
        and (owner.form == "model") == (access.style == "attribute")
    ):
        keys = (key for key, name in flow.symbols.names(owner).items() if name == access.name)
        return next(map(owner.child, keys), None)
    return None


def as_container(flow: Flow, value: Value, site: cst.CSTNode) -> Container | None:
    """A tuple, and a payload's array or map, can be read like a list or a dict."""
    if isinstance(value, tuple):
        return flow.container(value, flow.new().include(*value))
    if isinstance(value, Data) and len(value.steps) < _MOST_PATHS:
        kind = flow.symbols.collection(value)
        keys = flow.new(Unknown(site)) if kind == "object" else None
        return flow.container((value, site), flow.new(value.child(EACH)), keys) if kind else None
    return value if isinstance(value, Container) else None


def iterate(flow: Flow, iterable: FlowCell, site: cst.CSTNode) -> FlowCell:
    def step(value: Value) -> None:
        if container := as_container(flow, value, site):
            result.include(container.keys or container.elements)
        elif value is not None:
            flow.unknown(value, site, "each", result)

    result = flow.new()
    iterable.watch(step)
    return result


def look_up(flow: Flow, container: Container, key: FlowCell, site: cst.CSTNode) -> None:
    """Record a lookup. A key that is not a literal escapes, and so do the container's keys."""

    def compare(value: Value) -> None:
        if value != LITERAL and not is_string(value):
            flow.escape(value, site)
            flow.lose(container.keys or flow.new(), site)

    key.watch(compare)


def use_of_key(key: cst.CSTNode | None) -> str:
    if isinstance(key, cst.SimpleString | cst.Integer):
        return f"[{key.evaluated_value!r}]"
    return "each" if key else "whole"


def read(
    flow: Flow, node: cst.Attribute | cst.Subscript, key: FlowCell, result: FlowCell, owner: Value
) -> None:
    has_room = len(result.values) < _MOST_PATHS
    if has_room and (found := field(flow, owner, node)):
        result.add(found)
    elif owner is None:
        pass
    elif isinstance(node, cst.Subscript):
        _read_item(flow, node, key, result, owner)
    elif isinstance(owner, str) and has_room and flow.symbols.may_have(owner, node.attr.value):
        result.include(imported(flow, f"{owner}.{node.attr.value}"))
    elif isinstance(owner, Instance | cst.ClassDef):
        _read_member(flow, node, result, owner)
    elif isinstance(owner, Data) and (owner.steps, node.attr.value) == ((), "root"):
        result.add(owner)
    else:
        flow.unknown(owner, node, f".{node.attr.value}", result)


def _read_item(
    flow: Flow, node: cst.Subscript, key: FlowCell, result: FlowCell, owner: Value
) -> None:
    index = index_of(node)
    if isinstance(owner, tuple) and isinstance(index, cst.Integer):
        result.include(*owner[index.evaluated_value :][:1])
    elif container := as_container(flow, owner, node):
        look_up(flow, container, key, node)
        inner = container.elements
        result.include(inner if index else flow.new(flow.container(node, inner)))
    else:
        flow.lose(key, node, "address")
        flow.unknown(owner, node, use_of_key(index), result)


def _read_member(
    flow: Flow, node: cst.Attribute, result: FlowCell, owner: Instance | cst.ClassDef
) -> None:
    def bind(member: Value) -> None:
        kinds = {last_name(one.decorator) for one in getattr(member, "decorators", ())}
        if not isinstance(member, cst.FunctionDef | cst.Lambda) or kinds & {
            "staticmethod",
            "classmethod",
        }:
            result.add(member)
        elif owner is definition or not flow.sources.is_method(member):
            flow.unknown(member, node, "whole", result)
        elif kinds & {"property", "cached_property"}:
            flow.called.add(member)
            result.include(flow.cell(member, "(result)"))
        else:
            result.add(member)

    definition, name = owner.node if isinstance(owner, Instance) else owner, node.attr.value
    defined, stored = flow.members(definition, name), flow.cell(owner, name)
    flow.new().include(*defined).watch(bind)
    result.include(stored)
    if owner is definition:
        flow.called.add(definition)
    if not defined:
        flow.unknown_if_empty(stored, node, owner)


def imported(flow: Flow, dotted: str) -> FlowCell:
    """Return the values of an imported name, following it into the user's own modules."""
    module, _, name = dotted.rpartition(".")
    found = [one for home in flow.sources.modules(module) for one in flow.members(home, name)]
    is_name_itself = not found or flow.sources.modules(dotted)
    cell = flow.new(dotted) if is_name_itself else flow.new()
    return cell.include(*found)


def store_attribute(
    flow: Flow, site: cst.CSTNode, name: str, stored: FlowCell, owner: Instance
) -> None:
    flow.cell(owner, name).include(stored)
    flow.cell(owner.node, "(held)").include(stored)

    def intercept(hook: Value) -> None:
        """A setter or a descriptor gets the value first."""
        if isinstance(hook, Instance | Unknown | cst.FunctionDef) and hook != LITERAL:
            flow.lose(stored, site)

    for hook in flow.members(owner.node, name) + flow.members(owner.node, "__setattr__"):
        hook.watch(intercept)


def store(
    flow: Flow, node: cst.Attribute | cst.Subscript, key: FlowCell, stored: FlowCell, owner: Value
) -> None:
    if isinstance(node, cst.Attribute) and isinstance(owner, Instance):
        store_attribute(flow, node, node.attr.value, stored, owner)
    elif isinstance(node, cst.Subscript) and isinstance(owner, Container) and index_of(node):
        owner.added.include(stored)
        (owner.keys or flow.new()).include(key)
    elif owner is not None:
        written = field(flow, owner, node)
        flow.lose(stored if written else flow.new().include(stored, key), node)
        flow.escape(written or owner, node)
