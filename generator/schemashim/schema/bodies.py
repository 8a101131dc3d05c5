"""The bodies that a request or a response may have, by media type."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from schemashim.runtime.media_types import Codec, codec_of, essence
from schemashim.runtime.values import Object
from schemashim.schema.library import Library
from schemashim.schema.reading import checked, members, optional, references
from schemashim.schema.resources import Location


class Written(NamedTuple):
    """A schema as it is written in the OpenAPI document."""

    location: Location
    node: Object | None = None
    """The schema's keywords, if Swagger 2 mixes them with those of a parameter."""


class Style(NamedTuple):
    """How a list or an object is written in a URL, a header or a form."""

    name: str
    """An OpenAPI style such as `form`, or `json`."""
    explode: bool


@dataclass(frozen=True)
class WrittenBody:
    codec: Codec | None
    """None for a body that the middleware cannot read, such as XML."""
    schema: Written | None
    styles: dict[str, Style] = field(default_factory=dict)
    """The style of each form field, where the document states one."""
    location: Location | None = None
    """The Media Type Object, which Swagger 2 does not have."""


def content_of(library: Library, owner: Location) -> dict[str, WrittenBody]:
    found = {}
    for media_type, written in members(owner, "content").items():
        if written.value is None:
            found[media_type] = body_of(library, media_type, None)
            continue
        at = references(library, written)[-1]
        styles = {name: _style(one) for name, one in members(at, "encoding").items()}
        codec = codec_of(media_type)
        if codec and codec.is_stream and at.get("itemSchema") is not None:
            found[media_type] = WrittenBody(codec, Written(at / "itemSchema"), location=at)
        else:
            body = body_of(library, media_type, schema_of(at))
            stated = {name: style for name, style in styles.items() if style}
            found[media_type] = replace(body, styles=stated, location=at)
    return found


def body_of(library: Library, media_type: str, schema: Written | None) -> WrittenBody:
    """Choose the codec of a body. For a stream, also find the schema of one record."""
    codec = codec_of(media_type)
    is_range = essence(media_type) in ("*/*", "application/*")
    if not (is_range or (codec and codec.is_stream)):
        return WrittenBody(codec, schema)
    if schema is None or not isinstance(schema.location.value, dict):
        return WrittenBody(None, schema)
    target = references(library, schema.location)[-1]
    if target.get("type") in ("string", "file"):
        return WrittenBody(None, schema)
    if is_range:  # Spring writes this for JSON.
        return WrittenBody(Codec.JSON, schema)
    # A stream's schema describes one record, or all of them as a list.
    if target.get("type") == "array" and isinstance(target.get("items"), dict):
        schema = Written(target / "items")
        target = references(library, schema.location)[-1]
    data = target.follow("/properties/data")
    is_data = codec is Codec.EVENTS and not (data and data.get("contentSchema"))
    return WrittenBody(Codec.EVENT_DATA if is_data else codec, schema)


def schema_of(owner: Location) -> Written | None:
    if owner.value is None or checked(owner, dict).get("schema") is None:
        return None
    return Written(owner / "schema")


def _style(encoding: Location) -> Style | None:
    name, explode = optional(encoding, "style", str), optional(encoding, "explode", bool)
    if name or explode is not None:
        name = name or "form"
        return Style(name, name == "form" if explode is None else explode)
    is_json = codec_of(optional(encoding, "contentType", str) or "") is Codec.JSON
    return Style("json", False) if is_json else None
