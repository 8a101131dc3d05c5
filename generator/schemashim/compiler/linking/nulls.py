"""A null has no fields to move, so it is carried to the place that stands for the same value."""

from collections.abc import Iterator

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Link
from schemashim.runtime.paths import Steps
from schemashim.schema.paths import starts_with


def kept_nulls(
    links: tuple[Link, ...], source: Members, target: Members
) -> Iterator[tuple[Steps, Steps]]:
    """Each nullable place of the source, with the nullable place to which all of it moves."""
    moving = [link for link in links if link.moves]
    linked_sources = {path for link in links for path in link.sources}
    linked_targets = {path for link in links for path in link.targets}
    starts = (path[:n] for link in moving for path in link.sources for n in range(1, len(path) + 1))
    for start in dict.fromkeys(start for start in starts if _is_nullable(source, start)):
        leaving = [link for link in moving if starts_with(link.sources[0], start)] or moving[:1]
        arrival = leaving[0].targets[0]
        is_value = start in linked_sources
        if is_value and (_is_nullable(target, arrival) or len(leaving[0].sources) > 1):
            continue
        for end in (arrival[:n] for n in range(len(arrival), 0, -1)):
            # A value stands for an object, or the reverse, only where it keeps its place.
            is_counterpart = end == start if is_value or end in linked_targets else True
            arriving = [link for link in links if starts_with(link.targets[0], end)]
            if is_counterpart and arriving == leaving and _is_nullable(target, end):
                if not (is_value and end in linked_targets):
                    yield start, end
                break


def _is_nullable(members: Members, path: Steps) -> bool:
    shape = members.at(path)
    return shape is not None and "null" in shape.kinds
