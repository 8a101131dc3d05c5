"""Reads the members of an OpenAPI document, and refuses those of the wrong type."""

from typing import Any

from schemashim.schema.library import Library
from schemashim.schema.resources import Location
from schemashim.source.findings import Refused, refusal

_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


def members(owner: Location, key: str) -> dict[str, Location]:
    return {name: owner / key / name for name in optional(owner, key, dict) or ()}


def elements(owner: Location, key: str) -> list[Location]:
    return [owner / key / index for index in range(len(optional(owner, key, list) or ()))]


def optional(owner: Location, key: str, kind: type) -> Any:
    """Return a member of the given type, or None if it is absent or null (empty in YAML)."""
    return None if checked(owner, dict).get(key) is None else checked(owner / key, kind)


def required_text(owner: Location, key: str) -> str:
    if (text := optional(owner, key, str)) is None:
        raise fault(owner, f"`{key}` is missing here", "Add it.")
    return str(text)


def checked(at: Location, kind: type) -> Any:
    if not isinstance(value := at.value, kind):
        name = f"`{at.pointer[-1]}`" if at.pointer and isinstance(at.pointer[-1], str) else "this"
        raise fault(at, f"{name} must be {_KINDS[kind]}", "Correct the document.")
    return value


def references(library: Library, start: Location) -> list[Location]:
    """Return an object's location, followed by those that its chain of `$ref`s leads to."""
    chain = [start]
    while "$ref" in checked(chain[-1], dict):
        target = library.resolve(chain[-1] / "$ref")
        if target in chain:
            raise fault(chain[-1] / "$ref", "this $ref leads back to itself", "Correct it.")
        chain.append(target)
    return chain


def fault(at: Location, message: str, mend: str) -> Refused:
    return refusal(at.position, "invalid_schema", message, mend)
