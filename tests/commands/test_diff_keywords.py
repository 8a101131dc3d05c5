"""`diff OLD NEW` on the keywords that reject no payload, and can still break a client."""

import pytest

from tests.commands.test_diff_files import body, compared, ref
from tests.support.project import obj


def api(schema, role, **components):
    operation = {"responses": {"200": body(schema)}}
    if role == "request":
        operation = {"requestBody": body(schema), "responses": {"204": {"description": ""}}}
    paths = {"/a": {"post": operation}}
    return {"openapi": "3.1.0", "paths": paths, "components": {"schemas": components}}


def text(**keywords):
    return {"type": "string", **keywords}


def reasons(project, old, new, role):
    documents = (api(ref("Book"), role, Book=obj(a=one)) for one in (old, new))
    return [one["reason"].split(". ")[0].rstrip(".") for one in compared(project, *documents)]


@pytest.mark.parametrize("role", ["request", "response"])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (text(), text(contentEncoding="base64"), ['Book.a gains the contentEncoding "base64"']),
        (text(xml={"name": "b"}), text(), ['Book.a loses its xml {"name": "b"}']),
        (text(unit="m"), text(unit="ft"), ['Book.a changes its unit from "m" to "ft"']),
        (text(description="A.", example="a"), text(**{"$comment": "B.", "x-team": 1}), []),
        (text(unit="m"), {"allOf": [text(unit="m")]}, []),
        ({"not": text(unit="m")}, {"not": text()}, ['Book.a loses its unit "m"']),
        (text(contentSchema=obj(b="string")), text(contentSchema=obj(b="string", c="string")), []),
    ],
)
def test_keyword_in_either_direction(project, old, new, expected, role):
    assert reasons(project, old, new, role) == expected


@pytest.mark.parametrize(
    ("role", "old", "new", "expected"),
    [
        ("response", text(), text(writeOnly=True), ["Book.a becomes writeOnly"]),
        ("response", text(), text(readOnly=True), []),
        ("request", text(), text(readOnly=True), ["Book.a becomes readOnly"]),
        ("request", text(readOnly=True), text(), []),
        ("request", text(default="b"), text(), ['Book.a loses its default "b"']),
        ("request", text(), text(default="b"), ['Book.a gains the default "b"']),
    ],
)
def test_keyword_in_one_direction(project, role, old, new, expected):
    assert reasons(project, old, new, role) == expected


def test_content_of_a_string_is_compared_in_its_direction(project):
    loose, strict = (text(contentSchema=obj(keys, b="string")) for keys in ([], ["b"]))
    assert reasons(project, loose, strict, "request") == ["Book.a.b is now required"]
    assert reasons(project, loose, strict, "response") == []


def test_unknown_format_in_plain_schemas(project):
    [found] = compared(project, text(format="isbn"), text(format="issn"))
    assert found["verdict"] == "unknown"


def pets(role, **mapping):
    branches = [ref(name) for name in sorted(mapping.values())]
    union = {"oneOf": branches, "discriminator": {"propertyName": "is", "mapping": mapping}}
    kinds = {name: obj(["is"], **{"is": {"const": name.lower()}}) for name in ("Cat", "Dog", "Eel")}
    return api(union, role, **kinds)


def test_mapping_counts_where_the_branches_have_constants(project):
    old = pets("request", cat="Cat", dog="Dog")
    assert compared(project, old, pets("request", cat="Dog", dog="Cat"))
    assert compared(project, old, pets("request", cat="Cat", dog="Dog", eel="Eel")) == []


def test_subtype_that_is_used_alone_changes_its_tag(project):
    def document(tag):
        base = obj(kind="string") | {"discriminator": {"propertyName": "kind"}}
        base["discriminator"]["mapping"] = {tag: "Cat"}
        return api(ref("Cat"), "response", Pet=base, Cat={"allOf": [ref("Pet"), obj(a="string")]})

    assert compared(project, document("cat"), document("kitten"))


def test_enum_grows_in_a_union_whose_branches_overlap(project):
    def union(*states):
        return {"oneOf": [obj(isbn="string", state={"enum": [*states]}), obj(issn="string")]}

    assert compared(project, union("in"), union("in", "lost"))
    assert compared(project, union("in", "lost"), union("in", "lost") | {"title": "Item"}) == []
