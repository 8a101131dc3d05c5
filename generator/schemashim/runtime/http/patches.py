"""The places that a JSON Patch names."""

from collections.abc import Iterator
from typing import Any

from ..paths import members
from ..validation import pointer_keys


def patched_parts(operations: Any) -> Iterator[Any]:
    """For each path in a JSON Patch, yield a partial payload that has only that path."""
    for _, operation in members(operations):
        for key in ("path", "from") if isinstance(operation, dict) else ():
            if isinstance(operation.get(key), str):
                part = operation.get("value")
                for step in reversed(pointer_keys(operation[key])[:200]):
                    part = {step: part}
                yield part
