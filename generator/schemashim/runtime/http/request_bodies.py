"""Whether the body of a request means the same in the caller's version and the application's."""

from collections.abc import Iterator, Mapping
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ..contract import Contract
from ..errors import ContractError, UnsupportedVersion
from ..paths import EACH, Place, find, join, members, split
from ..values import ABSENT, same
from ..version import Version


def changed_field(
    contract: Contract, data: Any, source: str, target: str, params: Mapping[str, Any]
) -> str | None:
    """Return the path of a field in `data` that differs between two versions, or None.

    `data` may be a payload, a part of one, or a list of payloads.
    """
    try:
        route = contract.route(source, target)
    except UnsupportedVersion:  # The reverse route changes the same fields.
        source, target = target, source
        route = contract.route(source, target)
    changed = [split(path) for adapter in route for path in adapter.changed]
    is_valid = contract.version(source).part("").is_valid
    payloads = [((), data), *(find(data, (EACH,)) if isinstance(data, list) else ())]
    for place, payload in payloads:
        found = (inner for steps in changed for inner, _ in find(payload, steps, place))
        if (inner := next(found, None)) is not None:
            return join(inner)
        if not is_valid(payload):
            continue  # Adapters only take whole, valid payloads.
        try:
            result = contract.convert_exact(payload, source, target, params)
        except ContractError as error:
            if error.path in {join(inner) for inner, _ in _values(payload)} - {""}:
                return error.path
        else:
            if (inner := next(_altered(payload, result, place), None)) is not None:
                return join(inner)
    if any(_is_recursive(contract.versions[adapter.source]) for adapter in route):
        # A recursive schema has endless paths, so look for the changed keys at any depth.
        keys = {key for steps in changed for key in [one for one in steps if one is not EACH][-1:]}
        return next((join(at) for at, _ in _values(data) if at and at[-1] in keys), None)
    return None


def count_scalars(data: Any) -> int:
    return sum(not isinstance(value, dict | list) for _, value in _values(data))


def _values(data: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    yield place, data
    for key, member in members(data):
        yield from _values(member, (*place, key))


def _altered(before: Any, after: Any, place: Place) -> Iterator[Place]:
    """Where a value is gone or differs. Keys that were added do not count."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key, member in before.items():
            yield from _altered(member, after.get(key, ABSENT), (*place, key))
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, element in enumerate(before):
            yield from _altered(element, after[index], (*place, index))
    elif not same(before, after):
        yield place


@cache
def _is_recursive(version: Version[Any]) -> bool:
    uses = {
        f"#/$defs/{name}": [
            ref for at, ref in _values(body) if at[-1:] == ("$ref",) and isinstance(ref, str)
        ]
        for name, body in version.schema.get("$defs", {}).items()
    }
    try:
        TopologicalSorter(uses).prepare()
    except CycleError:
        return True
    return False
