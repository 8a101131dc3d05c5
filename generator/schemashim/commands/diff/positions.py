"""Where a difference is written in the user's files."""

from collections.abc import Iterator

from schemashim.commands.diff.pairs import Difference
from schemashim.schema.kinds import REMARKS
from schemashim.schema.places import location_of
from schemashim.schema.resources import Location
from schemashim.schema.shape import Schema, Shape
from schemashim.source.findings import Position

_MAX_REFERENCES = 20
_HOLDING = {"properties", "items", "prefixItems", "$defs"}
"""A change under one of these keywords is a difference of its own."""


def position_of(difference: Difference, is_request: bool) -> Position | None:
    """In the new file, or in the old one for a field that is gone."""
    pair, key = difference.pair, difference.key
    old, new = (pair.sent, pair.read) if is_request else (pair.read, pair.sent)
    if key is None:
        keywords = [*(difference.condition or ())] if difference.kind == "condition" else []
        return _position(_keyword(new, keywords or _changed_keywords(old, new)) or _start(new))
    if field := new.child(key):
        listed = _in_required(new, key) if difference.kind == "required" else None
        default = _keyword(field, ["default"]) if difference.kind == "default" else None
        return _position(listed or default or _start(field))
    holder = _position(_in_required(new, key) or _start(new))
    field = old.child(key)
    gone = _position(_start(field)) if field else None
    # Since a commit, both are one file, in which the old line now holds something else.
    return gone if gone and not (holder and holder.file == gone.file) else holder


def _position(location: Location | None) -> Position | None:
    return location.source.document.position(location.pointer, of_key=True) if location else None


def _pointers(shape: Shape) -> list[str]:
    """Its own subschemas first, then those that they refer or branch to."""
    own = [at for option in shape.options for at in option]
    return [*dict.fromkeys([*own, *(at for one in shape.variants for at in one.visited)])]


def _locations(shape: Shape) -> Iterator[Location]:
    return filter(None, (_written(shape.schema, at) for at in _pointers(shape)))


def _start(shape: Shape) -> Location | None:
    return next(_locations(shape), None)


def _keyword(shape: Shape, keywords: list[str]) -> Location | None:
    found = (one.follow(f"/{keyword}") for keyword in keywords for one in _locations(shape))
    return next(filter(None, found), None)


def _changed_keywords(old: Shape, new: Shape) -> list[str]:
    before = [old.schema.node(at) for at in _pointers(old)]
    return [
        keyword
        for at in _pointers(new)
        for keyword, value in new.schema.node(at).items()
        if keyword not in REMARKS | _HOLDING and all(one.get(keyword) != value for one in before)
    ]


def _in_required(shape: Shape, key: str) -> Location | None:
    for location in _locations(shape):
        if isinstance(listed := location.get("required"), list) and key in listed:
            return location / "required" / listed.index(key)
    return None


def _written(schema: Schema, pointer: str) -> Location | None:
    """An API's message is a schema that is put together from its parameters and its body."""
    match pointer.split("/")[1:]:
        case ["$defs", name, "properties", part, *rest] if (
            message := schema.origins.get(name)
        ) and message.get("properties") is None:
            if part in ("request", "body"):
                location = _body(message)
            elif len(rest) > 1:
                location, rest = _parameter(message, part, rest[1]), rest[2:]
            else:
                location = None
            for token in rest:
                location = location and (location.follow(f"/{token}") or location)
            return location or location_of(schema, pointer)
    return location_of(schema, pointer)


def _body(message: Location) -> Location | None:
    """Of several media types, plain JSON or else the first."""
    holder = _resolved(message.follow("/requestBody") or message)
    holder = next((one for one in _parameters(message) if one.get("in") == "body"), holder)
    if isinstance(content := holder.get("content"), dict) and content:
        media_type = "application/json" if "application/json" in content else next(iter(content))
        holder = holder / "content" / media_type
    return holder.follow("/schema")


def _parameter(message: Location, part: str, token: str) -> Location | None:
    """`token` is the name as a JSON Pointer spells it."""
    name = token.replace("~1", "/").replace("~0", "~").lower()
    named = [(one.get("name"), one) for one in _parameters(message) if one.get("in") == part]
    if isinstance(headers := message.get("headers"), dict):
        named += [(key, _resolved(message / "headers" / key)) for key in headers]
    found = next((one for key, one in named if str(key).lower() == name), None)
    return found and (found.follow("/schema") or found)


def _parameters(operation: Location) -> Iterator[Location]:
    """Its own, and then its path's."""
    for holder in (operation, Location(operation.source, operation.pointer[:-1])):
        if isinstance(listed := holder.get("parameters"), list):
            yield from (_resolved(holder / "parameters" / index) for index in range(len(listed)))


def _resolved(location: Location) -> Location:
    """Follows references within the file. One to another file is near enough."""
    for _ in range(_MAX_REFERENCES):
        reference = location.get("$ref")
        if not (isinstance(reference, str) and reference.startswith("#/")):
            break
        location = Location(location.source, ()).follow(reference[1:]) or location
    return location
