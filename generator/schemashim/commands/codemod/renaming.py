"""Rewrites the generated package's names for one version to those for another."""

from collections.abc import Iterator
from functools import partial

import libcst as cst
from libcst.helpers import get_full_name_for_node

from schemashim.commands.codemod.access import respelt, text_of
from schemashim.commands.codemod.calls import adapt_target
from schemashim.commands.codemod.flow import Flow
from schemashim.commands.codemod.route import Route, Undecidable
from schemashim.commands.codemod.sources import Edit
from schemashim.commands.codemod.symbols import Symbol
from schemashim.commands.codemod.values import Unknown


def renaming(flow: Flow, route: Route, node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, Edit]]:
    """The edits that one node calls for. Raises `Undecidable`."""
    found, label, is_binding = flow.values(node), None, False
    if isinstance(node, cst.Call):
        for symbol in filter(None, map(flow.symbol, flow.values(node.func))):
            yield from _call_edits(flow, route, symbol, node)
    elif isinstance(node, cst.ImportAlias) and isinstance(node.name, cst.Name):
        label, is_binding = node.name, not node.asname
    elif isinstance(node, cst.Attribute):
        statement = flow.sources.enclosing(node, cst.BaseSmallStatement)
        is_module = isinstance(statement, cst.Import | cst.ImportFrom)
        label, found = node.attr, [get_full_name_for_node(node)] if is_module else found
    elif isinstance(node, cst.Name) and any(map(flow.symbol, found)):
        # An alias that the user chose stays.
        aliases = (one for binding in flow.sources.bindings(node) for one in binding.children)
        is_binding = any(
            isinstance(one, cst.ImportAlias) and not one.asname and one.evaluated_name == node.value
            for one in aliases
        )
        label = node if is_binding else None
    for dotted in (one for one in found if isinstance(one, str)):
        name = label and dotted.endswith(f".{label.value}") and _new_name(flow, route, dotted)
        if label and name and name != label.value:
            if len(found) > 1 or (is_binding and flow.sources.scope(label)[name]):
                raise Undecidable(
                    f"{label.value} or {name} has another meaning here; rewrite it by hand"
                )
            yield label, partial(respelt, text=name)


def _new_name(flow: Flow, route: Route, dotted: str) -> str | None:
    symbol, source = flow.symbol(dotted), route.source.name
    if symbol is None or symbol.data.contract != route.contract or ".model_validate" in dotted:
        return None
    if symbol.kind == "adapter" and source in (symbol.also, symbol.data.version):
        raise Undecidable(f"this adapter joins version {source}; decide if it is still needed")
    if not route.concerns(symbol.data):
        return None
    if symbol.kind == "stub":
        raise Undecidable(
            f"this stub reads what the contract says; set `reads` for {symbol.also} there"
        )
    if name := flow.symbols.spelling(symbol, route.arrival(symbol.data)):
        return name
    raise Undecidable(f"version {route.target.name} has no one type like this; choose it")


def _call_edits(
    flow: Flow, route: Route, symbol: Symbol, call: cst.Call
) -> Iterator[tuple[cst.CSTNode, Edit]]:
    source, target = route.source.name, adapt_target(call) if symbol.kind == "adapt" else None
    if symbol.kind == "type" and route.concerns(symbol.data):
        raise Undecidable(f"this builds a version {source} payload; rewrite it by hand")
    given = (value for one in call.args for value in flow.values(one.value))
    for string in (one.origin for one in given if isinstance(one, Unknown)):
        if symbol.data.contract == route.contract and text_of(string) == source:
            if string is not target or not isinstance(target, cst.SimpleString):
                raise Undecidable(f"this names version {source}; decide which it is to name")
            yield target, lambda _: respelt(target, route.target.name)
