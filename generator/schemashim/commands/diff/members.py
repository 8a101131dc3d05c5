"""The subschemas that hold for the keys of an object, whatever its conditions say."""

from collections.abc import Iterator

from schemashim.runtime.validation import compile_schema
from schemashim.schema.readers import demanded_keys
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.walk import pointer_to


def sent_keys(sent: Variant) -> list[str]:
    """Those that it declares, and those that a condition can demand without declaring them."""
    keys = dict.fromkeys([*sent.properties, *sorted(demanded_keys(sent))])
    return [key for key in keys if sent.schema.shape(governing(sent, key)).variants]


def governing(branch: Variant, key: str) -> tuple[str, ...]:
    return tuple(found for at in branch.applied for found in _governing(branch.schema, at, key))


def _governing(schema: Schema, at: str, key: str) -> list[str]:
    node = schema.node(at)
    found = [pointer_to(at, "properties", key)] if key in node.get("properties", ()) else []
    found += [
        pointer_to(at, "patternProperties", pattern)
        for pattern in node.get("patternProperties", ())
        if compile_schema({"pattern": pattern}).is_valid(key)
    ]
    if not found and "additionalProperties" in node:
        return [f"{at}/additionalProperties"]
    return found


def read_at(read: Variant, key: str) -> Shape:
    """At most what the reader accepts: a key that only a condition evaluates counts as left."""
    schema = read.schema
    left = [
        f"{at}/unevaluatedProperties"
        for at in read.applied
        if "unevaluatedProperties" in schema.node(at)
        and not any(_governing(schema, inner, key) for inner in _within(read, at))
    ]
    return schema.shape((*governing(read, key), *left))


def _within(branch: Variant, at: str) -> Iterator[str]:
    """The subschema, and those that it applies to the same value in this branch."""
    yield at
    node = branch.schema.node(at)
    inner = [node["$ref"][1:]] if "$ref" in node else []
    for keyword in ("allOf", "anyOf", "oneOf"):
        inner += [f"{at}/{keyword}/{index}" for index in range(len(node.get(keyword, ())))]
    for pointer in inner:
        if pointer in branch.visited:
            yield from _within(branch, pointer)


def patterns_of(branch: Variant) -> dict[str, str]:
    """Each pattern for keys, with the pointer of a subschema that holds for them."""
    return {
        pattern: pointer_to(at, "patternProperties", pattern)
        for at in branch.applied
        for pattern in branch.schema.node(at).get("patternProperties", ())
    }


def sent_entries(sent: Variant) -> Shape:
    """At least what an undeclared key can hold that matches none of `patterns_of`."""
    if any("patternProperties" in sent.schema.node(at) for at in sent.maybe_applied):
        return sent.schema.shape(())
    return sent.schema.shape(sent.values.options[-1])


def read_entries(read: Variant, pattern: str | None, sent: Variant) -> Shape:
    """At most what the reader accepts at the sender's undeclared keys of one pattern, or of none.

    A key that also matches another pattern of the sender is judged under that one as well.
    """
    schema, found = read.schema, []
    others = patterns_of(sent).keys() - {pattern}

    def evaluates(at: str) -> bool:
        return pattern in schema.node(at).get("patternProperties", ())

    for at in read.applied:
        node = schema.node(at)
        own = (one for one in node.get("patternProperties", ()) if one not in others)
        found += [pointer_to(at, "patternProperties", one) for one in own]
        if "additionalProperties" in node and not evaluates(at):
            found.append(f"{at}/additionalProperties")
        if "unevaluatedProperties" in node and not any(
            evaluates(inner) or "additionalProperties" in schema.node(inner)
            for inner in _within(read, at)
        ):
            found.append(f"{at}/unevaluatedProperties")
    return schema.shape(tuple(found))
