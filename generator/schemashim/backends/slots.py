"""Where a value stands in generated code, in any language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from schemashim.ir import operations as ir


@dataclass(frozen=True)
class Slot:
    code: str
    at: str = ""
    """Its path from the function's own value."""
    removal: str | None = None
    """The statement that leaves it out. Without one, it becomes the language's absent value."""


def laid_out(
    operations: ir.Operations, moved: Callable[[ir.Move], Any], filled: Callable[[Any], Any]
) -> Any:
    """The code of each move and fill, nested as in the value that they build."""
    root: dict[str, Any] = {}
    for one in operations:
        if isinstance(one, ir.Move):
            path, code = one.target, moved(one)
        elif isinstance(one, ir.Fill):
            path, code = one.path, filled(one.value)
        else:
            continue
        if not path:
            return code
        parent = root
        for key in path[:-1]:
            parent = parent.setdefault(key, {})
        parent[path[-1]] = code
    return root
