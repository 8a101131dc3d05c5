"""Seeded edits to the schemas of real documents. None is `safe` unless a rule here says why."""

import copy
import json
from random import Random

import pytest

from schemashim.commands.diff.files import verdicts_between
from tests.corpus.data import read

DOCUMENTS = ["adyen/CheckoutService-v71", "airflow/2025-11-05", "stripe/2021-06"]
TEXT, SHORT = {"type": "string"}, {"type": "string", "maxLength": 3}

# For each type: a keyword, a value, and a value that allows less.
CONSTRAINTS = {
    "string": [
        ("minLength", 2, 3), ("maxLength", 9, 8), ("pattern", "^a", "^ab"),
        ("enum", ["a", "b"], ["a"]), ("format", "uri-reference", "uri"),
        ("not", {"const": "a"}, {"enum": ["a", "b"]}),
        ("allOf", [{"maxLength": 9}], [{"maxLength": 8}]),
        ("anyOf", [{"const": "a"}, {"const": "b"}], [{"const": "a"}]),
        ("oneOf", [{"const": "a"}, {"const": "b"}], [{"const": "a"}]),
    ],
    "integer": [
        ("minimum", 1, 2), ("maximum", 9, 8), ("exclusiveMinimum", 1, 2),
        ("exclusiveMaximum", 9, 8), ("multipleOf", 2, 4), ("type", "number", "integer"),
    ],
    "array": [
        ("minItems", 1, 2), ("maxItems", 3, 2), ("uniqueItems", False, True),
        ("items", TEXT, SHORT), ("prefixItems", [TEXT], [SHORT]), ("contains", TEXT, SHORT),
        ("unevaluatedItems", TEXT, SHORT), ("minContains", 2, 3), ("maxContains", 3, 2),
    ],
    "object": [
        ("required", ["a"], ["a", "b"]), ("minProperties", 1, 2), ("maxProperties", 1, 0),
        ("properties", {"a": TEXT}, {"a": SHORT}), ("additionalProperties", TEXT, SHORT),
        ("patternProperties", {"^z": TEXT}, {"^z": SHORT}), ("unevaluatedProperties", TEXT, SHORT),
        ("propertyNames", {"const": "a"}, False),
        ("dependentRequired", {"a": ["b"]}, {"a": ["b"], "b": ["a"]}),
        ("dependencies", {"a": ["b"]}, {"a": ["b"], "b": ["a"]}),
        ("dependentSchemas", {"a": {"required": ["b"]}}, {"a": False}),
        ("if", {"const": {"a": "c"}}, {"required": ["a"]}),
        ("then", {"required": ["b"]}, False), ("else", {"required": ["b"]}, False),
    ],
}  # fmt: skip
# A keyword and two values, of which neither allows less.
OTHERS = [
    ("const", "a", "b"), ("format", "isbn", "issn"), ("default", "a", "b"),
    ("contentEncoding", "base64", "base16"), ("contentMediaType", "text/csv", "image/png"),
    ("contentSchema", TEXT, {"type": "integer"}), ("xml", {"name": "a"}, {"nodeType": "text"}),
    ("discriminator", {"propertyName": "a"}, {"propertyName": "b"}), ("laterKeyword", 1, 2),
    ("additionalItems", TEXT, SHORT), ("collectionFormat", "csv", "ssv"),
    ("$ref", "#/components/schemas/A", "#/components/schemas/B"),
    ("$dynamicRef", "#/components/schemas/A", "#/components/schemas/B"),
    ("readOnly", False, True), ("writeOnly", False, True), ("deprecated", False, True),
    ("nullable", False, True),
]  # fmt: skip
PROSE = [
    ("title", "A", "B"), ("description", "A.", "B."), ("$comment", "A.", "B."), ("x-team", 1, 2),
    ("example", "a", "b"), ("examples", ["a"], ["b"]), ("externalDocs", {"url": "a"}, {"url": "b"}),
]  # fmt: skip
# What a keyword needs beside it to have an effect.
COMPANIONS = {
    "minContains": {"contains": TEXT},
    "maxContains": {"contains": TEXT},
    "if": {"then": False},
    "then": {"if": {"required": ["a"]}},
    "else": {"if": {"required": ["a"]}},
}
CONSTRAINING = {row[0] for rows in CONSTRAINTS.values() for row in rows}
CONSTRAINING |= {"const", "$ref", "$dynamicRef"}


def why_harmless(row, old, new, role):
    """The listed rules. `old` and `new` are 0 for no keyword, or the column of its value."""
    keyword, is_request = row[0], role == "request"
    is_ordered = row not in OTHERS or (0 in (old, new) and keyword != "format")
    if keyword in CONSTRAINING and is_ordered and (new < old) == is_request:
        return "A request may allow more, and a response less."
    if {old, new} == {0, 1} and row[1] is False:
        return "A flag that is false says nothing."
    if keyword == "nullable" and (new > old) == is_request:
        return "A request may begin to allow null, and a response cease to."
    if keyword == "patternProperties" and (old if is_request else new) == 0:
        return "A sender writes only the keys that its schema declares."
    if keyword == "deprecated":
        return "What is deprecated still works."
    if keyword == ("writeOnly" if is_request else "readOnly"):
        return "It speaks of the other direction."
    if keyword in ("readOnly", "writeOnly") and new < old:
        return "A field that was left out is as a new optional one."
    if keyword == "default" and not is_request and 0 in (old, new):
        return "A response's default is not sent, and no other value takes its place."
    return None


def cut(node, components, kept):
    """A copy that refers to a few components, which are added to `kept`."""
    if isinstance(node, list):
        return [cut(member, components, kept) for member in node]
    if not isinstance(node, dict):
        return node
    if not isinstance(node.get("$ref"), str):
        return {key: cut(value, components, kept) for key, value in node.items()}
    name = node["$ref"].rpartition("/")[2]
    if name not in kept and len(kept) < 4:
        kept[name] = {}
        kept[name] = cut(components[name], components, kept)
    return node if name in kept else {"type": "null"}


def objects_in(node, kept, seen):
    """The objects with fields that a payload can hold in both directions."""
    if node.get("readOnly") or node.get("writeOnly") or id(node) in seen:
        return
    seen.add(id(node))
    if "properties" in node:
        yield node
    inner = [*node.get("properties", {}).values(), *node.get("anyOf", ())]
    if "items" in node:
        inner.append(node["items"])
    if "$ref" in node:
        inner.append(kept[node["$ref"].rpartition("/")[2]])
    for member in inner:
        yield from objects_in(member, kept, seen)


def edited(components, random, role, kind, row, columns):
    """Two documents of a real component, with one keyword of a random field set apart."""
    name = random.choice([name for name, one in components.items() if one.get("properties")])
    kept = {}
    root = cut({"$ref": f"#/components/schemas/{name}"}, components, kept)
    holder = random.choice([*objects_in(root, kept, set())])
    # The field's own constraints could make the edit void, so it is given a plain schema.
    key = random.choice([*holder["properties"], "added"])
    holder["required"] = [one for one in holder.get("required", ()) if one != key]
    plain = {"type": kind} | COMPANIONS.get(row[0], {})
    if kind == "object":
        plain["properties"] = {"a": TEXT, "b": TEXT}
    plain.pop(row[0], None)
    message = {"description": "", "content": {"application/json": {"schema": root}}}
    operation = {"responses": {"200": message}}
    if role == "request":
        operation = {"requestBody": message, "responses": {"204": {"description": ""}}}
    schemas = kept | {"A": {"const": "a"}, "B": {"const": "b"}}
    document = {"openapi": "3.2.0", "paths": {"/a": {"post": operation}}}
    for column in columns:
        holder["properties"][key] = plain | ({row[0]: row[column]} if column else {})
        yield copy.deepcopy(document | {"components": {"schemas": schemas}})


@pytest.mark.parametrize("role", ["request", "response"])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_edit_is_safe_only_by_a_listed_rule(tmp_path, name, role):
    components = read(f"{name}.json")["components"]["schemas"]
    random = Random(f"{name} {role}")
    rows = [(kind, row) for kind, own in CONSTRAINTS.items() for row in own]
    rows += [("string", row) for row in OTHERS + PROSE]
    files = [tmp_path / "old.json", tmp_path / "new.json"]
    wrong = []
    for kind, row in rows:
        value = random.choice([1, 2])
        for columns in [(0, value), (value, 0), (value, 3 - value)]:
            if why_harmless(row, *columns, role):
                continue
            documents = edited(components, random, role, kind, row, columns)
            for file, document in zip(files, documents, strict=True):
                file.write_text(json.dumps(document))
            verdicts = verdicts_between(*map(str, files), "response")
            if any(one.fails for one in verdicts) == (row in PROSE):
                wrong.append((row[0], columns))
    assert not wrong, str(wrong)
