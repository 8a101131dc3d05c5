"""Negative controls: valid payloads, damaged so that their version must reject them."""

from collections.abc import Iterable
from typing import Any

from schemashim.core.paths import find, split
from schemashim.core.values import ABSENT, copied

_DAMAGE = {"missing": ABSENT, "boolean": True, "decimal": "15.00"}


def damaged(payloads: Iterable[Any], damage: str, path: str) -> Any:
    """A copy of the first payload that has the path, or `ABSENT`."""
    for data in payloads:
        for (*parents, key), _ in find(data, split(path)):
            holder = result = copied(data)
            for parent in parents:
                holder = holder[parent]
            holder[key] = _DAMAGE[damage]
            if holder[key] is ABSENT:
                del holder[key]
            return result
    return ABSENT
