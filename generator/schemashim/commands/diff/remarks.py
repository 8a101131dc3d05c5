"""The keywords that reject no value, and yet can change what a value means to a client."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from schemashim.runtime.validation import nodes
from schemashim.runtime.values import Object
from schemashim.schema.kinds import UNREAD
from schemashim.schema.shape import Variant
from schemashim.schema.walk import definitions_used

MEANINGFUL = frozenset({"default", "readOnly", "writeOnly", UNREAD})
_FLAGS = ("readOnly", "writeOnly")
_UNPAIRED = ("not", "if", "contains", "propertyNames", "unevaluatedItems")
"""The comparison makes no pairs of the places under these."""


class Remark(NamedTuple):
    keyword: str
    value: str
    """As JSON."""


def own_remarks(node: Object) -> set[Remark]:
    stated = node.get(UNREAD, {}) | {flag: True for flag in _FLAGS if node.get(flag)}
    if "contentSchema" in node:
        stated["contentSchema"] = "a schema"  # What it says is compared as a pair of its own.
    return {Remark(keyword, json.dumps(value, sort_keys=True)) for keyword, value in stated.items()}


def remarks_of(branches: Iterable[Variant]) -> Counter[Remark]:
    """Those on the way to the branches, and all those inside their conditions."""
    own: set[Remark] = set()
    inside: Counter[Remark] = Counter()
    for branch in branches:
        for at in branch.visited + branch.maybe_visited:
            own |= own_remarks(branch.schema.node(at))
        inside |= Counter(one for node in _in_conditions(branch) for one in own_remarks(node))
    return Counter(own) + inside


def _in_conditions(branch: Variant) -> Iterator[Object]:
    parts = [node[keyword] for node in branch.nodes for keyword in _UNPAIRED if keyword in node]
    parts += map(branch.schema.node, branch.maybe_applied)
    parts += definitions_used({"allOf": parts}, branch.schema.definitions).values()
    return (node for part in parts for node in nodes(part))


def changed_remarks(old: Counter[Remark], new: Counter[Remark], is_request: bool) -> dict[str, str]:
    """For each keyword whose change can matter in this direction, the change in words."""
    gone, come = old - new, new - old
    hiding = "readOnly" if is_request else "writeOnly"
    found = {}
    for keyword in sorted({one.keyword for one in gone + come}):
        before, now = (
            " and ".join(sorted(one.value for one in side if one.keyword == keyword))
            for side in (gone, come)
        )
        if keyword not in _FLAGS:
            found[keyword] = in_words(keyword, before, now)
        elif keyword == hiding and now:
            found[keyword] = f"becomes {keyword}"
    return found


def in_words(keyword: str, before: str, now: str) -> str:
    """Each value is empty where the keyword is absent."""
    if before and now:
        return f"changes its {keyword} from {before} to {now}"
    return f"gains the {keyword} {now}" if now else f"loses its {keyword} {before}"
