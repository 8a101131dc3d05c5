"""The text of a stash. Users store it, so every later release must read it.

    {"format": 1, "parents": 1, "versions": {"2": [[["spec", "rig"], "ketch"], [["note"]]]}}

Each version has the places at which a plain conversion would not give its payload back. A place
comes with the value that was there, or alone if none was. `parents` counts the objects around the
stash that were made only to hold it.

An optional member `seen` has the form of `versions`. It has what the client saw at one of those
places, wherever a conversion of the kept value does not tell.
"""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from .decoding import decode_exact, encode
from .differences import Keys
from .errors import InvalidJson, Unrepresentable
from .values import ABSENT, Object

FORMAT = 1

Kept: TypeAlias = list[tuple[Keys, Any]]
"""Keys, each with the value at them or `ABSENT`."""


@dataclass
class Stash:
    versions: dict[str, Kept] = field(default_factory=dict)
    seen: dict[str, Kept] = field(default_factory=dict)
    parents: int = 0

    def pop(self, version: str) -> tuple[Kept, Kept]:
        return self.versions.pop(version, []), self.seen.pop(version, [])

    def put(self, version: str, kept: Kept, seen: Kept) -> None:
        self.pop(version)
        if kept:
            self.versions[version] = kept
        if seen:
            self.seen[version] = seen

    def text(self) -> str:
        data = {"format": FORMAT, "parents": self.parents, "versions": _written(self.versions)}
        return encode(data | {"seen": _written(self.seen)} if self.seen else data).decode()


def read_stash(text: Any, at: str) -> Stash:
    """`at` is its place in the payload, for the error."""
    try:
        data = decode_exact(text) if isinstance(text, str) else None
    except InvalidJson:
        data = None
    match data:
        case {"format": int(number)} if number > FORMAT:
            detail = f"this stash has format {number}, which only a later release can read"
            raise Unrepresentable(detail, at, final=True)
        case {"format": 1, "parents": int(parents), "versions": versions, **rest} if parents >= 0:
            seen = rest.get("seen", {})
            if _has_places(versions) and _has_places(seen):
                return Stash(_read(versions), _read(seen), parents)
    raise Unrepresentable("expected a stash as an adapter writes it", at, final=True)


def _written(versions: dict[str, Kept]) -> Object:
    return {
        name: [[keys] if value is ABSENT else [keys, value] for keys, value in kept]
        for name, kept in sorted(versions.items())
    }


def _read(versions: Any) -> dict[str, Kept]:
    return {name: [*map(_place, own)] for name, own in versions.items()}


def _has_places(versions: Any) -> bool:
    return isinstance(versions, dict) and all(
        isinstance(own, list) and all(map(_is_place, own)) for own in versions.values()
    )


def _is_place(entry: Any) -> bool:
    has_keys = isinstance(entry, list) and len(entry) in (1, 2) and isinstance(entry[0], list)
    return has_keys and all(isinstance(key, str) for key in entry[0])


def _place(entry: list[Any]) -> tuple[Keys, Any]:
    return tuple(entry[0]), entry[1] if len(entry) == 2 else ABSENT
