"""Calls to the user's own converters."""

from collections.abc import Callable
from contextvars import copy_context
from decimal import Decimal
from functools import wraps
from typing import Any

from .convert.numbers import EXACT_RESULTS
from .errors import InvalidJson, Unrepresentable
from .inputs import as_json
from .paths import Place
from .values import ABSENT, copied, mapped


def call_hook(hook: Callable[..., Any], *values: Any, results: int = 0, at: str = "") -> Any:
    """Call a hook. Return its value, or a tuple of `results` values if the rule lists paths."""
    first = values[0]
    if (first is ABSENT or first is None) and values.count(first) == len(values):
        return (first,) * results if results else first
    try:
        # Copy the context, since a hook that parses another payload would overwrite `WRITTEN`.
        answer = copy_context().run(_answer, hook, values)
        if results == 1 and not isinstance(answer, tuple):
            answer = (answer,)
        if results and not (isinstance(answer, tuple) and len(answer) == results):
            raise TypeError(f"{hook.__name__} must return a tuple of {results} values")
    except Exception as error:  # noqa: BLE001 - It is the user's code.
        # The hook's own message may quote the payload, so it stays in `__context__`, unprinted.
        detail = f"the hook {hook.__name__} rejected this with {type(error).__name__}"
        raise Unrepresentable(detail, at, is_defect=not isinstance(error, ValueError)) from None
    try:
        return tuple(map(_as_json, answer)) if results else _as_json(answer)
    except InvalidJson as error:
        raise Unrepresentable(
            f"from the hook {hook.__name__}, {error.detail}", at, is_defect=True
        ) from None


def call_default(hook: Callable[..., Any], owner: Any, path: Place, *, at: str = "") -> Any:
    @wraps(hook)
    def with_path(source: Any) -> Any:
        return hook(source, path)

    return call_hook(with_path, owner, at=at)


def call_after(hook: Callable[..., Any], new: Any, old: Any) -> Any:
    """Let a hook finish an object. A null, or another branch of a union, passes as it is."""
    if not isinstance(old, dict):
        return new
    finished = call_hook(hook, new, old)
    if not isinstance(finished, dict):
        raise Unrepresentable(f"the hook {hook.__name__} must return an object", is_defect=True)
    return finished


def _answer(hook: Callable[..., Any], values: tuple[Any, ...]) -> Any:
    try:
        # Copies, since a hook may edit its arguments and the caller's payload must not change.
        return hook(*map(copied, values))
    except TypeError:
        # Arithmetic on a `Decimal` and a float raises `TypeError`, so try again with floats.
        floats = mapped(values, lambda value: float(value) if type(value) is Decimal else value)
        if not EXACT_RESULTS.get() or repr(floats) == repr(copied(values)):
            raise
        return hook(*floats)


def _as_json(value: Any) -> Any:
    return value if value is ABSENT or type(value) in (str, int) else copied(as_json(value))
