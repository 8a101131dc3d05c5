"""Which operations of an API use a type."""

from collections.abc import Callable, Mapping, Sequence

from schemashim.schema.graph import Key, closures


def users(
    edges: Mapping[Key, Sequence[Key]], starts: Sequence[tuple[str, Key]]
) -> Callable[[Key], list[str]]:
    """For any key, the names whose starts lead to it. One pass serves all operations."""
    parents: dict[Key, list[Key]] = {key: [] for key in edges}
    for key, children in edges.items():
        for child in children:
            parents[child].append(key)
    bits = dict.fromkeys(edges, 0)
    for index, (_, key) in enumerate(starts):
        bits[key] |= 1 << index
    reached = closures(parents, bits)
    return lambda key: [name for i, (name, _) in enumerate(starts) if reached[key] >> i & 1]


def by_path(operation: str) -> list[str]:
    """Sorts operations by path, and then by method."""
    return operation.split(" ")[::-1]
