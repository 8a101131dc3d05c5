"""Finds adapters that only write the version's marker. Of several in a row, the last will do."""

from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter
from schemashim.runtime.paths import join


def only_marks(adapter: Adapter) -> tuple[str, ...]:
    """The paths of the marker, if the adapter always writes it and does nothing else."""
    root = adapter.roots.get("")
    paths = _marked(adapter, root.function) if root and root.function else []
    return tuple(sorted(map(join, paths)))


def _marked(adapter: Adapter, name: str, callers: tuple[str, ...] = ()) -> list[ir.Keys]:
    """Return no paths if the function does more than to write them."""
    function = adapter.functions[name]
    if function.form not in ("object", "literal") or name in callers:
        return []
    paths: list[ir.Keys] = []
    for operation in function.operations:
        match operation:
            case ir.Fill((key,), where="always", reason="marker"):
                paths.append((key,))
            case ir.Move(operations=()) if _stays(operation):
                pass
            case ir.Move(operations=(ir.Call(callee),)) if _stays(operation):
                if not (inner := _marked(adapter, callee, (*callers, name))):
                    return []
                paths += [operation.source + path for path in inner]
            case _:
                return []
    return paths


def _stays(move: ir.Move) -> bool:
    """Whether the field is in every payload, and keeps its place."""
    is_plain = not (move.via or move.only_if or move.omits or move.skips_null)
    return move.always and move.source == move.target and is_plain
