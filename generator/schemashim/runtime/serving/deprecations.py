"""The warnings of a response."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ..descriptions import DeprecatedField
from ..paths import find, split
from ..validation import pointer_keys
from ..values import Object
from ..version import Version

_Location = tuple[str, ...]


def deprecation_warnings(version: Version[Any], data: Any) -> Iterator[Object]:
    for field in _present(version, data):
        removal = f" and will be removed in {field.removed_in}" if field.removed_in else ""
        advice = f"; use {field.use}" if field.use else ""
        yield {
            "code": "FIELD_DEPRECATED",
            "field": field.path,
            "message": f"{field.path} is deprecated{removal}{advice}",
            "removed_in": field.removed_in,
        }
    if version.deprecated:
        sunset = version.sunset and version.sunset.isoformat()
        ending = f" and will not be served after {sunset}" if sunset else ""
        message = f"version {version.name} is deprecated{ending}"
        yield {"code": "VERSION_DEPRECATED", "message": message, "sunset": sunset}


def _present(version: Version[Any], data: Any) -> list[DeprecatedField]:
    fields = version.deprecated_fields
    if not any(field.varies for field in fields):
        return [field for field in fields if next(find(data, split(field.path)), None)]
    marked = _marked_as_deprecated(version, data)
    places = {
        field: {tuple(map(str, place)) for place, _ in find(data, split(field.path))}
        for field in fields
    }
    present = {field for field in fields if places[field] & marked}
    # No path reaches into a recursion, so report the deprecated field with the closest path.
    for location in marked.difference([()], *places.values()):
        present.add(max(fields, key=partial(_likeness, location)))
    return [field for field in fields if field in present]


def _likeness(location: _Location, field: DeprecatedField) -> tuple[bool, bool, int]:
    steps = split(field.path)
    shared = sum(step == key for step, key in zip(steps, location, strict=False))
    return field.varies, steps[-1] == location[-1], shared


def _marked_as_deprecated(version: Version[Any], data: Any) -> set[_Location]:
    return {
        tuple(pointer_keys(found["instanceLocation"]))
        for found in version.part("").evaluate(data).annotations()
        if isinstance(found["annotations"], dict) and found["annotations"].get("deprecated")
    }
