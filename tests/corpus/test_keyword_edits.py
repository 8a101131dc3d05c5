"""Real documents, edited at random places: no edit is `safe` unless a listed rule says why."""

import copy
import json
from functools import cache
from random import Random

import pytest

from schemashim.commands.diff.files import verdicts_between
from schemashim.source.findings import Refused
from tests.corpus.data import read
from tests.corpus.keywords import ANY, HARMLESS, LISTS, OPENAPI, SWAGGER, TEXT

DOCUMENTS = ["adyen/TransferService-v4.json", "airflow/2026-12-01.json", "stripe/2021-06.json"]
ALLOWED = {key: edits.split() for rule in HARMLESS.values() for key, edits in rule.items()}
FORM = "multipart/form-data"
real = cache(read)


def inlined(node, whole, depth=1):
    """With the nearest components written out, and any value in place of the others."""
    if isinstance(node, list):
        return [inlined(one, whole, depth) for one in node]
    if not isinstance(node, dict):
        return node
    if isinstance(node.get("$ref"), str):
        _, _, section, name = node["$ref"].split("/")
        return inlined(whole["components"][section][name], whole, depth - 1) if depth else {}
    dropped = ("discriminator", "examples", "security")
    return {key: inlined(one, whole, depth) for key, one in node.items() if key not in dropped}


def cut_down(name, random, is_swagger):
    whole = real(name)
    small = [path for path, item in whole["paths"].items() if len(str(item)) < 5000]
    paths = {path: inlined(whole["paths"][path], whole) for path in random.sample(small, 2)}
    if not is_swagger:
        return {"openapi": "3.2.0", "paths": paths}
    for item in paths.values():
        for method in item:
            body = {"name": "body", "in": "body", "schema": TEXT}
            answers = {"200": {"description": "", "schema": TEXT}}
            item[method] = {"parameters": [body], "responses": answers}
    return {"swagger": "2.0", "paths": paths}


def place(document, kind, random):
    """An object of a kind at a random operation, which is given one if it has none."""
    item = random.choice([*document["paths"].values()])
    operation = random.choice([*item.values()])
    response = operation["responses"][min(operation["responses"])]
    is_swagger = "swagger" in document
    if kind in ("server", "variable"):
        variable = {"default": "v", "enum": ["v"]}
        operation["servers"] = [{"url": "/{at}", "variables": {"at": variable}}]
        return variable if kind == "variable" else operation["servers"][0]
    if kind == "parameter":
        typed = LISTS[0] if is_swagger else {"schema": LISTS[0]}
        operation.setdefault("parameters", []).append({"name": "ids", "in": "query", **typed})
        return operation["parameters"][-1]
    if kind in ("body", "media", "encoding"):
        media = {"schema": {"properties": {"ids": LISTS[0]}}, "encoding": {"ids": {}}}
        body = operation["requestBody"] = {"content": {FORM: media}}
        return {"body": body, "media": media, "encoding": media["encoding"]["ids"]}[kind]
    if kind == "header":
        response["headers"] = {"Page": {"schema": {"type": "object"}}}
        return response["headers"]["Page"]
    if kind == "link":
        return response.setdefault("links", {}).setdefault("next", {})
    if kind in ("scheme", "flow"):
        schemes = {"key": {"type": "oauth2"}}
        operation["security"] = [{"key": ["read"]}]
        document["securityDefinitions" if is_swagger else "components"] = (
            schemes if is_swagger else {"securitySchemes": schemes}
        )
        if kind == "scheme":
            return schemes["key"]
        return schemes["key"].setdefault("flows", {}).setdefault("authorizationCode", {})
    return {"document": document, "path": item, "operation": operation, "response": response}[kind]


def is_safe(folder, old, new):
    for name, document in (("old.json", old), ("new.json", new)):
        (folder / name).write_text(json.dumps(document))
    try:
        verdicts = verdicts_between(str(folder / "old.json"), str(folder / "new.json"), "response")
    except Refused:
        return False
    return not any(one.fails for one in verdicts)


@pytest.mark.parametrize(
    ("is_swagger", "kind"), [*((False, k) for k in OPENAPI), *((True, k) for k in SWAGGER)]
)
def test_no_edit_is_safe_without_a_rule(tmp_path, is_swagger, kind):
    keywords = (SWAGGER if is_swagger else OPENAPI)[kind] | {"laterKeyword": (1, 2)}
    unexplained = []
    for keyword, values in keywords.items():
        random = Random(f"{kind}.{keyword}")
        document = cut_down(random.choice(DOCUMENTS), random, is_swagger)
        holder = place(document, kind, random)
        holder.pop(keyword, None)
        states = [copy.deepcopy(document)]
        for value in values:
            holder[keyword] = value
            states.append(copy.deepcopy(document))
        without, first, second = states
        pairs = (without, first), (first, without), (first, second)
        for edit, pair in zip(ANY.split(), pairs, strict=True):
            if edit not in ALLOWED.get(f"{kind}.{keyword}", ()) and is_safe(tmp_path, *pair):
                unexplained.append(f"{edit} {keyword}")
    assert unexplained == []

    holder[keyword] = values[0]
    holder |= {"description": "Other words.", "x-owner": "books"}
    assert is_safe(tmp_path, first, document)
