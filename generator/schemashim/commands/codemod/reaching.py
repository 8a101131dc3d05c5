"""Which binding of a name a use sees, where straight-line code leaves no doubt."""

import libcst as cst

from schemashim.commands.codemod.sources import Sources

_SCOPES = (cst.FunctionDef, cst.Lambda, cst.ClassDef)
_BLOCKS = (cst.Module, cst.IndentedBlock, cst.SimpleStatementLine, cst.SimpleStatementSuite)


def reaching_binding(
    sources: Sources, use: cst.CSTNode, bindings: list[cst.CSTNode]
) -> cst.CSTNode | None:
    scope = sources.enclosing(use, *_SCOPES)
    if any(sources.enclosing(binding, *_SCOPES) is not scope for binding in bindings):
        return None
    if use in bindings:
        return use
    ancestors = {binding: set(sources.ancestors(binding)) for binding in bindings}

    def inside(node: cst.CSTNode) -> list[cst.CSTNode]:
        return [binding for binding in bindings if binding is node or node in ancestors[binding]]

    node = use
    while node is not scope:
        parent = sources.parent(node)
        if isinstance(parent, _BLOCKS) and node in parent.body:
            statements: list[cst.CSTNode] = [*parent.body]
            for earlier in reversed(statements[: statements.index(node)]):
                if found := inside(earlier):
                    return found[-1] if _always_binds(sources, earlier, found[-1]) else None
        elif isinstance(parent, cst.For) and node is parent.body and inside(parent.target):
            return inside(parent.target)[0]
        elif any(map(inside, _may_run_before(parent, node))) and parent is not scope:
            return None
        node = parent
    return next((binding for binding in bindings if isinstance(binding, cst.Param)), None)


def _always_binds(sources: Sources, statement: cst.CSTNode, binding: cst.CSTNode) -> bool:
    is_simple = isinstance(statement, cst.SimpleStatementLine | cst.BaseSmallStatement)
    return is_simple and isinstance(sources.parent(binding), cst.AssignTarget)


def _may_run_before(parent: cst.CSTNode, child: cst.CSTNode) -> list[cst.CSTNode]:
    match parent:
        case cst.Assign() | cst.AnnAssign() | cst.NamedExpr():
            return []
        case cst.For() if child is parent.iter:
            return []
        case cst.If():
            return [parent.test]
        case cst.With():
            return [*parent.items]
        case cst.Try() if child is parent.body:
            return []
        case cst.Else() | cst.ExceptHandler() | cst.Finally():
            return [other for other in parent.children if other is not child]
    return [parent]
