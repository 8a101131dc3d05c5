"""The shortest chains of declared mappings."""

from collections import defaultdict
from collections.abc import Iterable


def shortest_routes(
    edges: Iterable[tuple[str, str]], start: str
) -> dict[str, list[tuple[str, ...]]]:
    """For each version that can be reached, its shortest route, and a second if one is as short."""
    neighbours = defaultdict(list)
    for source, target in edges:
        neighbours[source].append(target)
    routes: dict[str, list[tuple[str, ...]]] = {start: [(start,)]}
    frontier = dict(routes)
    while frontier:
        reached: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for version, chains in frontier.items():
            for target in neighbours[version]:
                if target not in routes:
                    reached[target] += [(*chain, target) for chain in chains]
        frontier = {target: chains[:2] for target, chains in reached.items()}
        routes |= frontier
    return routes
