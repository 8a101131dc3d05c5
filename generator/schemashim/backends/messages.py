"""The messages of an API that need no function of their own, in any language."""

from typing import TypeGuard

from schemashim.ir.adapters import Adapter, Function
from schemashim.ir.operations import Call, Move, Operation
from schemashim.runtime.message_names import is_message


def wrappers(adapter: Adapter) -> dict[str, tuple[str, Function]]:
    """The functions that only hand one part of a message on, each with that key and its callee."""
    found = {}
    for name, root in adapter.roots.items():
        function = adapter.functions.get(root.function or "")
        if not is_message(name) or not function or function.needs_path:
            continue
        match [one for one in function.operations if not _stays(one) or one.operations]:
            case [Move((key,), operations=(Call(callee),)) as move] if _stays(move):
                found[function.name] = key, adapter.functions[callee]
    return found


def _stays(operation: Operation) -> TypeGuard[Move]:
    if not isinstance(operation, Move):
        return False
    return operation.source == operation.target and not (operation.only_if or operation.skips_null)
