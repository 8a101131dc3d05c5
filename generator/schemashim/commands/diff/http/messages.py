"""Each message as one schema of what goes over the wire, for the comparison of schemas."""

from typing import Any

from schemashim.commands.diff.changes import Break, changes
from schemashim.commands.diff.http.exchanges import Exchange, Side
from schemashim.commands.diff.structure import Sides
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.kinds import says_something
from schemashim.schema.openapi import PARAMETER_PARTS, Api
from schemashim.schema.shape import Schema
from schemashim.schema.walk import definition_name

_PLAIN_OBJECT = {"type", "properties", "required"}
_PLAIN_LIST = {"type", "items", "minItems", "maxItems", "uniqueItems"}


def message_changes(old: Api, new: Api, exchanges: list[Exchange], is_request: bool) -> list[Break]:
    """All messages of one direction at once, so that a shared component is compared once."""
    if not exchanges:
        return []
    keys = {f"message-{index}": one for index, one in enumerate(exchanges)}
    written = {key: _on_the_wire(one) for key, one in keys.items()}
    sender, reader = (old, new) if is_request else (new, old)
    sent = _extended(sender, {key: (written[key][0], one.sender) for key, one in keys.items()})
    read = _extended(reader, {key: (written[key][1], one.reader) for key, one in keys.items()})
    names = component_names(old)
    names |= {key: one.name.removesuffix(" request") for key, one in keys.items()}
    roots = {
        one.name: (sent.shape((f"/$defs/{key}",)), read.shape((f"/$defs/{key}",)))
        for key, one in keys.items()
    }
    forms = {one.name: one for one in exchanges if one.is_form}
    found = changes(Sides(sent, read, is_request, names=names), roots)
    return [one for one in found if not _is_still_text(one, forms)]


def component_names(api: Api) -> dict[str, str]:
    """What the document calls each definition."""
    components = {api.schema.origins[key]: name for name, key in api.types.items()}
    origins = api.schema.origins
    return {key: components[at] for key, at in origins.items() if key and at in components}


def shown_payload(change: Break) -> Any:
    """The body where the change is in it, and else the parameters."""
    if change.payload is ABSENT or not change.steps:
        return change.payload
    part = change.steps[0]
    if part in PARAMETER_PARTS:
        return {part: change.payload.get(part, {})}
    return change.payload.get(part, ABSENT)


def _extended(api: Api, messages: dict[str, tuple[Object, Side]]) -> Schema:
    definitions = api.schema.definitions | {key: body for key, (body, _) in messages.items()}
    origins = api.schema.origins | {key: one.message.location for key, (_, one) in messages.items()}
    return Schema(api.schema.document | {"$defs": definitions}, origins)


def _on_the_wire(exchange: Exchange) -> tuple[Object, Object]:
    """What is sent, and what is read.

    A sender writes only the parameters that it declares, and a reader ignores any others.
    """
    sender, reader = exchange.sender, exchange.reader
    sent, read = _parts(sender, {}), _parts(reader, exchange.old_names)
    for place in sent.keys() & read.keys() & {*PARAMETER_PARTS}:
        if "properties" not in sent[place] or "properties" not in read[place]:
            continue  # One schema describes the whole query.
        ours, theirs = sent[place], read[place]
        ours, theirs = (
            _spread(sender, place, ours, theirs),
            _spread(reader, place, theirs, ours, True),
        )
        fields = {
            name: _from_text(_one_of_many(exchange, place, name, schema))
            for name, schema in theirs["properties"].items()
        }
        sent[place] = ours | {"additionalProperties": False}
        read[place] = theirs | {"properties": fields}
    if sender.message.written.bodies and reader.message.written.bodies:
        # The media types are judged elsewhere. Here it only counts whether there is a body.
        if not (sender.message.bodies and reader.message.bodies):
            sent[sender.message.body_key] = read[reader.message.body_key] = {}
    elif exchange.is_request and reader.message.written.bodies:
        read.setdefault(reader.message.body_key, {})
    return _whole(sender, sent), _whole(reader, read)


def _parts(side: Side, old_names: dict[str, str]) -> Object:
    parts = dict(side.api.schema.definitions[side.message.definition]["properties"])
    variables = parts.get("path", {}).get("properties", {}).items()
    path = {old_names.get(name, name): schema for name, schema in variables}
    return parts | {"path": {"type": "object", "properties": path}}


def _whole(side: Side, parts: Object) -> Object:
    needed = [side.message.body_key] if side.message.written.needs_body else []
    required = [part for part in (*needed, "query", "header", "cookie") if part in parts]
    return {"type": "object", "properties": parts, "required": required}


def _resolved(side: Side, schema: Any) -> Object:
    """The schema behind any references, and without null, which a parameter cannot be."""
    seen = []
    while isinstance(schema, dict) and schema not in seen:
        seen.append(schema)
        branches = [one for one in schema.get("anyOf", ()) if one != {"type": "null"}]
        if "$ref" in schema and not says_something(schema, {"$ref"}):
            schema = side.api.schema.definitions[definition_name(schema)]
        elif len(branches) == 1 and not says_something(schema, {"anyOf"}):
            schema = branches[0]
    return schema if isinstance(schema, dict) else {}


def _is_exploded(side: Side, place: str, name: str) -> bool:
    style = side.message.styles[place].get(name)
    return style is not None and style.explode and style.name in ("form", "cookie")


def _spread(side: Side, place: str, own: Object, other: Object, is_reader: bool = False) -> Object:
    """An exploded object is sent as its fields, so the other document may list them singly."""
    fields, required = dict(own["properties"]), list(own.get("required", ()))
    for name, schema in own["properties"].items():
        inner = _resolved(side, schema)
        is_plain = "properties" in inner and not says_something(inner, _PLAIN_OBJECT)
        if name in other["properties"] or not is_plain or not _is_exploded(side, place, name):
            continue
        if inner["properties"].keys() & fields.keys():
            continue
        del fields[name]
        fields |= inner["properties"]
        is_begun = is_reader and inner["properties"].keys() & other["properties"].keys()
        if name in required or is_begun:
            required = [one for one in required if one != name] + inner.get("required", [])
    return (
        own if fields == own["properties"] else own | {"properties": fields, "required": required}
    )


def _one_of_many(exchange: Exchange, place: str, name: str, schema: Any) -> Any:
    """A parameter that may be repeated reads a single value as a list of one."""
    listed = _resolved(exchange.reader, schema)
    if listed.get("type") != "array" or not _is_exploded(exchange.reader, place, name):
        return schema
    takes_one = listed.get("minItems", 0) <= 1 <= listed.get("maxItems", 1)
    sent = exchange.sender.shape(place, name)
    if says_something(listed, _PLAIN_LIST) or not takes_one or not sent:
        return schema
    if sent.kinds & {"array", "object"}:
        return schema
    item = listed.get("items", {})
    if "null" in sent.kinds:
        item = {"anyOf": [_from_text(item), {"type": "null"}]}
    if isinstance(item, dict) and isinstance(default := schema.get("default"), list) and default:
        return item | {"default": default[0] if len(default) == 1 else default}
    return item


def _from_text(schema: Any) -> Any:
    """Every scalar parameter travels as text, so one that takes any text takes a number too."""
    if isinstance(schema, dict) and _is_any_text(schema):
        return schema | {"type": ["string", "number", "boolean"]}
    return schema


def _is_any_text(schema: Object) -> bool:
    return schema.get("type") == "string" and not says_something(schema, {"type"})


def _is_still_text(change: Break, forms: dict[str, Exchange]) -> bool:
    """A form's scalars travel as text too."""
    if change.kind != "value" or not forms.keys() >= set(change.roots):
        return False
    exchange = forms[change.roots[0]]
    sent, read = (side.shape(*change.steps) for side in (exchange.sender, exchange.reader))
    if not sent or not read or sent.kinds & {"null", "array", "object"}:
        return False
    return any(one.nodes and all(map(_is_any_text, one.nodes)) for one in read.variants)
