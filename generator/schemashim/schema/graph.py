"""Algorithms on the graph of references between definitions, which may have cycles."""

import hashlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)


def components(edges: Mapping[Key, Sequence[Key]]) -> Iterator[list[Key]]:
    """The strongly connected components, each after those that it refers to.

    A loop rather than recursion, since references can chain by the thousand.
    """
    depths: dict[Key, int] = {}
    done: set[Key] = set()
    path: list[Key] = []
    starts: list[int] = []
    waiting = [(key, False) for key in reversed(list(edges))]
    while waiting:
        key, is_leaving = waiting.pop()
        if is_leaving:
            if starts[-1] == depths[key]:
                start = starts.pop()
                done.update(path[start:])
                yield path[start:]
                del path[start:]
        elif key not in depths:
            depths[key] = len(path)
            starts.append(len(path))
            path.append(key)
            waiting += [(key, True), *((other, False) for other in reversed(edges[key]))]
        elif key not in done:
            while starts[-1] > depths[key]:
                starts.pop()


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="surrogatepass")).hexdigest()[:24]


def digests(edges: Mapping[Key, Sequence[Key]], labels: Mapping[Key, str]) -> dict[Key, str]:
    """For each key, a digest of its label and of every label that it reaches."""
    found: dict[Key, str] = {}
    for members in components(edges):
        below = {found[other] for key in members for other in edges[key] if other in found}
        shared = digest(*sorted(labels[key] for key in members), *sorted(below))
        found |= {key: digest(labels[key], shared) for key in members}
    return found


def closures(edges: Mapping[Key, Sequence[Key]], bits: Mapping[Key, int]) -> dict[Key, int]:
    """For each key, the union of its own bit and the bits of every key that it reaches."""
    found: dict[Key, int] = {}
    for members in components(edges):
        reached = 0
        for key in members:
            reached |= bits[key]
            for other in edges[key]:
                reached |= found.get(other, 0)
        found |= dict.fromkeys(members, reached)
    return found
