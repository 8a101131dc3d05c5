"""Media types, and the codec that reads each."""

import re
from enum import StrEnum
from functools import cached_property, lru_cache


class Codec(StrEnum):
    JSON = "json"
    MERGE_PATCH = "merge-patch"
    JSON_PATCH = "json-patch"
    FORM = "form"
    MULTIPART = "multipart"
    LINES = "lines"
    """JSON Lines, and JSON text sequences."""
    EVENTS = "events"
    """Server-sent events, whose schema describes the whole event."""
    EVENT_DATA = "event-data"
    """Server-sent events, whose schema describes the JSON in each one's data."""

    @cached_property
    def is_stream(self) -> bool:
        return self in (Codec.LINES, Codec.EVENTS, Codec.EVENT_DATA)

    @cached_property
    def is_form(self) -> bool:
        return self in (Codec.FORM, Codec.MULTIPART)

    @cached_property
    def is_json(self) -> bool:
        """Whether a body is one JSON value in the shape of its schema."""
        return self in (Codec.JSON, Codec.MERGE_PATCH)


_BY_NAME = {
    "application/merge-patch+json": Codec.MERGE_PATCH,
    "application/json-patch+json": Codec.JSON_PATCH,
    "application/x-www-form-urlencoded": Codec.FORM,
    "multipart/form-data": Codec.MULTIPART,
    "text/event-stream": Codec.EVENTS,
}
_LINES = re.compile(r"application/((x-)?(ndjson|jsonl|json-?lines|stream\+json)|(.+\+)?json-seq)")
_JSON = re.compile(r"[^/]+/(.+\+)?json")
_PARAMETER = re.compile(r';\s*([^=;\s]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))')


def essence(content_type: str) -> str:
    """The type and subtype, in lower case."""
    return content_type.partition(";")[0].strip().lower()


def parameters(content_type: str) -> dict[str, str]:
    found = _PARAMETER.findall(content_type)
    return {name.lower(): quoted or bare for name, quoted, bare in found}


def normalized(content_type: str) -> str:
    """Normalize a media type, leaving out its `charset` and `boundary`."""
    kept = {k: v for k, v in parameters(content_type).items() if k not in ("charset", "boundary")}
    spelt = (
        f"{name}={value}" if re.fullmatch(r"[\w.+-]+", value) else f'{name}="{value}"'
        for name, value in sorted(kept.items())
    )
    return "; ".join([essence(content_type), *spelt])


@lru_cache(64)
def codec_of(content_type: str) -> Codec | None:
    name = essence(content_type)
    if name in _BY_NAME:
        return _BY_NAME[name]
    if _LINES.fullmatch(name):
        return Codec.LINES
    return Codec.JSON if _JSON.fullmatch(name) else None


@lru_cache(64)
def charset(content_type: str) -> str:
    """ASCII counts as UTF-8, of which it is a part."""
    name = parameters(content_type).get("charset", "").lower()
    return "utf-8" if name in ("", "utf8", "us-ascii", "ascii") else name
