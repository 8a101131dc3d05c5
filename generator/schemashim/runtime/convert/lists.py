"""Values in lists of one, maps as lists of entries, and lists of lists as one."""

from collections.abc import Sequence
from typing import Any

from ..errors import Unrepresentable
from ..paths import join
from ..values import ABSENT, ARRAY, Object, copied, same


def wrap(value: Any, *, key: str | None = None, beside: Object | None = None, at: str = "") -> Any:
    if key is None:
        return [value]
    return [{key: value, **{k: copied(v) for k, v in (beside or {}).items() if v is not ABSENT}}]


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
    entries: Object, *, key: str, value: str | None = None, listed: bool = False, at: str = ""
) -> list[Object]:
    """Without `value`, each entry has the value's own fields beside its key."""
    result = []
    for name, member in entries.items():
        fields = member if value is None else {value: member}
        if not isinstance(fields, dict) or key in fields:
            place = f"{at}.{join([name])}".removeprefix(".")
            raise Unrepresentable(f"expected an object without a key {key}", place)
        result.append({key: [name] if listed else name, **fields})
    return result


def entries_to_map(
    entries: Sequence[Any],
    *,
    key: str,
    value: str | None = None,
    listed: bool = False,
    lossy: bool = False,
    drop_keys: bool = False,
    at: str = "",
) -> Object:
    result: Object = {}
    for index, entry in enumerate(entries):
        name = (
            entry.get(key)
            if isinstance(entry, dict) and (value is None or value in entry)
            else None
        )
        if listed:
            name = name[0] if isinstance(name, ARRAY) and len(name) == 1 else None
        if not isinstance(name, str):
            fault = f"expected an entry with one text in {key}"
            if value:
                fault += f", and {value}"
        elif name in result:
            fault = f"an earlier entry has the same {key}"
        elif value is None:
            result[name] = {field: member for field, member in entry.items() if field != key}
            continue
        else:
            result[name] = entry[value]
            if len(entry) == 2 or drop_keys:
                continue
            fault = "the entry has keys that the target has no place for"
        if not lossy:
            raise Unrepresentable(fault, f"{at}.{index}".removeprefix("."))
    return result


def flatten(
    outer: Sequence[Any], *, key: str | None = None, lossy: bool = False, at: str = ""
) -> list[Any]:
    if len(outer) > 1 and not lossy:
        raise Unrepresentable("the target cannot tell several outer elements apart", at)
    lists = [
        one.get(key, ()) if key is not None and isinstance(one, dict) else one for one in outer
    ]
    if not all(
        isinstance(one, ARRAY) and (key is None or one is not held)
        for one, held in zip(lists, outer, strict=True)
    ):
        raise Unrepresentable("expected a list in each outer element", at)
    return [element for one in lists for element in one]


def nest(elements: Sequence[Any], *, key: str | None = None, at: str = "") -> list[Any]:
    return [elements if key is None else {key: elements}]
