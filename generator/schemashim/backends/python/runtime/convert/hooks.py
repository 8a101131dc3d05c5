"""Calls to the user's own converters."""

from collections.abc import Callable
from typing import Any

from schemashim.core.values import ABSENT, copied

from ..errors import Unrepresentable


def call_hook(hook: Callable[..., Any], *values: Any, results: int = 0, at: str = "") -> Any:
    """One value back or, for a list of paths, a tuple of `results` values."""
    for nothing in (ABSENT, None):
        if values.count(nothing) == len(values):
            return (nothing,) * results if results else nothing
    try:
        # Copies, since a hook may edit its arguments and the caller's payload must not change.
        answer = hook(*map(copied, values))
        if results == 1 and not isinstance(answer, tuple):
            return (answer,)
        if results and not (isinstance(answer, tuple) and len(answer) == results):
            raise TypeError(f"{hook.__name__} must return a tuple of {results} values")
    except Exception as error:  # noqa: BLE001 - It is the user's code.
        # The hook's own message may quote the payload, so it stays in `__context__`, unprinted.
        detail = f"the hook {hook.__name__} rejected this with {type(error).__name__}"
        raise Unrepresentable(detail, at) from None
    return answer
