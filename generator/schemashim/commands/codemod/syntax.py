"""Questions about the shape of code alone."""

from collections.abc import Iterator

import libcst as cst
from libcst.helpers import get_full_name_for_node

from schemashim.commands.codemod.sources import LABEL_SLOTS, Sources

_TRANSPARENT = {
    "staticmethod", "classmethod", "property", "cached_property", "cache", "lru_cache",
    "abstractmethod", "override",
}  # fmt: skip


def last_name(node: cst.CSTNode) -> str:
    return (get_full_name_for_node(node) or "").rpartition(".")[2]


def decorators(function: cst.FunctionDef) -> set[str]:
    return {last_name(one.decorator) for one in function.decorators}


def is_wrapped(function: cst.FunctionDef) -> bool:
    """Whether a decorator gets to see what goes in and out."""
    return not decorators(function) <= _TRANSPARENT


def positional(function: cst.FunctionDef) -> list[cst.Param]:
    return [*function.params.posonly_params, *function.params.params]


def imported_names(statement: cst.Import | cst.ImportFrom) -> Iterator[tuple[cst.ImportAlias, str]]:
    """Each alias, with the dotted name that it imports."""
    module = ""
    if isinstance(statement, cst.ImportFrom) and statement.module:
        module = f"{get_full_name_for_node(statement.module)}."
    for alias in () if isinstance(statement.names, cst.ImportStar) else statement.names:
        yield alias, module + alias.evaluated_name


def is_target(sources: Sources, node: cst.CSTNode) -> bool:
    parent = sources.parent(node)
    if isinstance(parent, cst.Element | cst.StarredElement):
        return is_target(sources, sources.parent(parent))
    return getattr(parent, "target", None) is node


def is_expression(sources: Sources, node: cst.CSTNode) -> bool:
    """Neither a label nor part of an import."""
    parent = sources.parent(node)
    labels = (getattr(parent, slot, None) for slot in LABEL_SLOTS)
    if not isinstance(node, cst.BaseExpression) or any(node is label for label in labels):
        return False
    statement = sources.enclosing(node, cst.Import, cst.ImportFrom, cst.BaseStatement)
    return not isinstance(statement, cst.Import | cst.ImportFrom)


def call_of(sources: Sources, function: cst.CSTNode) -> cst.Call | None:
    """The call in which the node is what is called."""
    call = sources.parent(function)
    return call if isinstance(call, cst.Call) and call.func is function else None


def call_with(sources: Sources, argument: cst.CSTNode) -> cst.Call | None:
    """The call in which the node is an argument."""
    holder = sources.parent(argument)
    call = sources.parent(holder)
    return call if isinstance(holder, cst.Arg) and isinstance(call, cst.Call) else None
