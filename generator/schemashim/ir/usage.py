"""Which operations of an API use a type, and in which direction."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from schemashim.runtime.message_names import MessageName

Key = TypeVar("Key", bound=Hashable)


def users(
    edges: Mapping[Key, Sequence[Key]], starts: Sequence[tuple[str, Key]]
) -> Callable[[Key], list[str]]:
    """For any key, the names whose starts lead to it. Each start is a bit, so all go together."""
    reached = dict.fromkeys(edges, 0)
    for index, (_, key) in enumerate(starts):
        reached[key] |= 1 << index
    waiting = dict.fromkeys(key for _, key in starts)
    while waiting:
        grown: dict[Key, None] = {}
        for key in waiting:
            for child in edges[key]:
                if reached[key] & ~reached[child]:
                    reached[child] |= reached[key]
                    grown[child] = None
        waiting = grown
    return lambda key: [name for i, (name, _) in enumerate(starts) if reached[key] >> i & 1]


def travels_up(message: str) -> bool:
    """Requests go up. Responses and webhooks go down."""
    name = MessageName.parse(message)
    return name is not None and name.is_request


def by_path(operation: str) -> list[str]:
    """Sorts operations by path, and then by method."""
    return operation.split(" ")[::-1]
