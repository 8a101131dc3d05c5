"""Values in lists of one, and maps as lists of entries."""

from collections.abc import Sequence
from typing import Any

from schemashim.core.values import ABSENT, ARRAY, Object, same

from ..errors import Unrepresentable


def wrap(value: Any, *, key: str | None = None, beside: Object | None = None, at: str = "") -> Any:
    if key is None:
        return [value]
    return [{key: value, **{k: v for k, v in (beside or {}).items() if v is not ABSENT}}]


def unwrap(
    elements: Sequence[Any],
    *,
    key: str | None = None,
    beside: Object | None = None,
    lossy: bool = False,
    drop_keys: bool = False,
    at: str = "",
) -> Any:
    beside = beside or {}
    matching = [item for item in elements if key is None or _matches(item, key, beside)]
    if not matching or (len(elements) > 1 and not lossy):
        wanted = f" with the right {', '.join(beside)}" if beside else ""
        raise Unrepresentable(f"expected {'an' if lossy else 'exactly one'} element{wanted}", at)
    value = matching[0]
    if key is not None:
        if not drop_keys and value.keys() - {key, *beside}:
            raise Unrepresentable("the element has keys that the target has no place for", at)
        value = value[key]
    if value is None and not lossy:
        raise Unrepresentable("a wrapped null would pass for a null list", at)
    return value


def _matches(element: Any, key: str, beside: Object) -> bool:
    return (
        isinstance(element, dict)
        and key in element
        and all(same(element.get(name, ABSENT), value) for name, value in beside.items())
    )


def map_to_entries(
    entries: Object, *, key: str, value: str, listed: bool = False, at: str = ""
) -> list[Object]:
    return [{key: [name] if listed else name, value: member} for name, member in entries.items()]


def entries_to_map(
    entries: Sequence[Any],
    *,
    key: str,
    value: str,
    listed: bool = False,
    lossy: bool = False,
    drop_keys: bool = False,
    at: str = "",
) -> Object:
    result: Object = {}
    for index, entry in enumerate(entries):
        name = entry.get(key) if isinstance(entry, dict) and value in entry else None
        if listed:
            name = name[0] if isinstance(name, ARRAY) and len(name) == 1 else None
        if not isinstance(name, str):
            fault = f"expected an entry with one text in {key}, and {value}"
        elif name in result:
            fault = f"an earlier entry has the same {key}"
        else:
            result[name] = entry[value]
            if len(entry) == 2 or drop_keys:
                continue
            fault = "the entry has keys that the target has no place for"
        if not lossy:
            raise Unrepresentable(fault, f"{at}.{index}".removeprefix("."))
    return result
