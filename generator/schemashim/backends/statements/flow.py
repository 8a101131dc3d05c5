"""What is known about an object's fields while its operations run."""

from collections.abc import Iterator

from schemashim.ir import operations as ir


class Parents:
    """The objects inside the function's own, from which fields are taken."""

    def __init__(self, operations: ir.Operations) -> None:
        owned = [one for one in operations if isinstance(one, ir.Own)]
        self.objects = {(), *(one.path for one in owned if one.is_object)}
        """Each of these is an object, if it is there."""
        self.discarded = {one.path for one in owned if one.is_discarded}
        """These go as a whole, so nothing needs to be removed from them."""
        self.present: set[ir.Keys] = set()
        """These are surely there, after the operations that `advance` has been given."""

    def advance(self, operation: ir.Operation) -> None:
        if isinstance(operation, ir.Own):
            if operation.always:
                self.present.add(operation.path)
        elif not self._keeps_parents(operation):
            self.present.clear()

    def _keeps_parents(self, operation: ir.Operation) -> bool:
        if isinstance(operation, ir.Move):
            return operation.stays is None and operation.source not in self.present
        return isinstance(operation, ir.Hook) and self.present.isdisjoint(operation.sources)

    def makes_needless(self, operation: ir.Operation) -> bool:
        """Whether it only copies a discarded parent, or removes something from one."""
        match operation:
            case ir.Own(path):
                return path[:1] in self.discarded
            case ir.Drop(path) | ir.Dissolve(path):
                return len(path) > 1 and path[:1] in self.discarded
        return False


def touched_keys(operation: ir.Operation) -> set[str] | None:
    """The object's own keys that the operation reads or writes. None if it may be any."""
    paths: tuple[ir.Keys, ...]
    match operation:
        case ir.Move(source, target, only_if=None):
            paths = source, target
        case ir.Hook():
            paths = operation.sources
        case ir.Put(_, path) | ir.Own(path) | ir.Drop(path) | ir.Dissolve(path) | ir.Fill(path):
            paths = (path,)
        case ir.SetAside():
            paths = operation.paths
        case _:
            return None
    return {path[0] for path in paths} if all(paths) else None


def leaving_first(operations: ir.Operations) -> Iterator[tuple[int, str]]:
    """The moves and drops that take a key out before anything else looks at it, by index."""
    seen: set[str] = set()
    for index, one in enumerate(operations):
        match one:
            case ir.Move(source, target, only_if=None, skips_null=False, omits=False):
                leaving = source if one.via or source != target else ()
            case ir.Drop(path):
                leaving = path
            case ir.Own() | ir.SetAside():
                leaving = ()
            case _:
                return
        if len(leaving) == 1 and leaving[0] not in seen:
            yield index, leaving[0]
        seen |= touched_keys(one) or set()
