"""Streams, patches, media types and statuses: wherever JSON crosses, it is adapted."""

import json

import pytest

from tests.support.api import (
    EMPTY,
    NUMBER,
    TEXT,
    WHOLE,
    array,
    body,
    fault,
    openapi,
    parameter,
    ref,
    two_versions,
)
from tests.support.project import obj

LINES = {"content-type": "application/x-ndjson"}
SEQUENCE = {"content-type": "application/json-seq"}
EVENTS = {"content-type": "text/event-stream"}
MERGE = {"content-type": "application/merge-patch+json"}
PATCH = {"content-type": "application/json-patch+json"}
BRIEF = "application/json; view=brief"


def document(at):
    def content(headers, **described):
        return {"description": "", "content": {headers["content-type"]: described}}

    def get(response, **more):
        return {"get": {"responses": {"200": response}, **more}}

    item = ref("Item")
    inside = TEXT | {"contentMediaType": "application/json", "contentSchema": item}
    patches = content(MERGE, schema=item)["content"] | content(PATCH, schema=array(obj()))["content"]  # fmt: skip
    views = {"application/json": {"schema": item}, BRIEF: {"schema": ref("Brief")}}
    status = {"enum": ["open", *at(["draft"], ["held"])]}
    paths = {
        "/item": get(body(item)) | {
            "put": {"requestBody": body(item), "responses": {"200": body(item), "409": body(item)}},
            "patch": {"requestBody": {"content": patches}, "responses": EMPTY},
        },
        "/lines": get(content(LINES, itemSchema=item)) | {
            "post": {"requestBody": content(LINES, itemSchema=item), "responses": EMPTY},
        },
        "/sequence": get(content(SEQUENCE, itemSchema=item)) | {
            "post": {"requestBody": content(SEQUENCE, itemSchema=item), "responses": EMPTY},
        },
        "/data": get(content(EVENTS, schema=item)),
        "/events": get(content(EVENTS, itemSchema=obj(event=TEXT, data=inside))),
        "/wrapped": get(body(obj(text=inside))),
        "/views": get({"description": "", "content": views}),
        "/range": {"get": {"responses": {"200": body(array(item)), "206": body(array(item))}}},
        "/page": get(body(ref("Page"))),
        "/tickets": get(body(obj(status=status))) | {
            "delete": {"parameters": [parameter("status", "query", status)], "responses": EMPTY},
        },
    }  # fmt: skip
    changed = at({"price": NUMBER, "city": TEXT}, {"cents": WHOLE, "place": obj(city=TEXT)})
    schemas = {
        "Item": obj(name=TEXT, parts=array(ref("Part")), **changed),
        "Part": obj(at([], ["unit"]), sku=TEXT, **at({}, {"unit": TEXT})),
        "Brief": obj(cents=WHOLE, **{at("title", "label"): TEXT}),
        "Page": obj(items=array(ref("Pay"))),
        "Pay": obj(kind={"enum": ["card", *at([], ["coin"])]}, **at({"sum": NUMBER}, {"cents": WHOLE})),
    }  # fmt: skip
    return openapi(paths, schemas)


RULES = """
  unfit: omit
  rules:
    - {old: Item.price, new: Item.cents, convert: {scale: 100}, unfit: reject}
    - {old: Item.city, new: Item.place.city}
    - {new: Part.unit, default: piece}
    - {old: Brief.title, new: Brief.label}
    - {old: Pay.sum, new: Pay.cents, convert: {scale: 100}, unfit: reject}
    - {field: Pay.kind, unfit: reject}
    - {field: Page.items.*, unfit: omit}
    - {field: "DELETE /tickets query.status", unfit: reject}
"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return two_versions(tmp_path_factory.mktemp("bodies"), document, RULES)


@pytest.mark.parametrize("chunk", [1, 5, None])
@pytest.mark.parametrize(
    ("path", "kind", "says", "expected"),
    [
        ("/lines", LINES, '{"cents":150}\n\n{"name":"é"}\n{"cents":50}', '{"price":1.5}\n\n{"name":"é"}\n{"price":0.5}'),
        ("/sequence", SEQUENCE, '\x1e{"cents":150}\n', '\x1e{"price":1.5}\n'),
        ("/data", EVENTS, ': hi\n\nid: 1\r\ndata: {"cents":\r\ndata: 150}\r\n\r\ndata: [DONE]\n\n', ': hi\n\nid: 1\ndata: {"price":1.5}\n\ndata: [DONE]\n\n'),
        ("/events", EVENTS, 'event: a\ndata: {"cents":150}\n\ndata: [DONE]\n\n', 'event: a\ndata: {"price":1.5}\n\ndata: [DONE]\n\n'),
    ],
    ids=["lines", "sequence", "data", "events"],
)  # fmt: skip
def test_streams(ask, path, kind, says, expected, chunk):
    length = {"content-length": str(len(says.encode()))}
    got = ask(f"GET {path}", says=says.encode(), adds=kind | length, chunk=chunk)
    assert got.body.decode() == expected
    assert got.headers.get("content-length", str(len(got.body))) == str(len(got.body))


@pytest.mark.parametrize("bad", [b'{"cents":"many"}', b'{"cents":1'])
def test_an_error_takes_the_place_of_a_record(ask, bad):
    got = ask("GET /lines", says=b'{"cents":100}\n%b\n{"cents":200}\n' % bad, adds=LINES)
    first, problem, last = map(json.loads, got.body.splitlines())
    assert (first, problem["status"], last) == ({"price": 1}, 500, {"price": 2})
    got = ask("GET /data", says=b"id: 7\ndata: %b\n\n" % bad, adds=EVENTS)
    assert got.body.startswith(b"id: 7\nevent: error\ndata: {")


def test_records_in_a_request(ask):
    seen = ask("POST /lines", b'{"price":1}\r\n\n{"price":"2"}', LINES).seen
    assert seen.body == b'{"cents":100}\n{"cents":200}\n'
    seen = ask("POST /sequence", b'\x1e{\n"price":1\n}\n\x1e{}\n', SEQUENCE).seen
    assert seen.body == b'\x1e{"cents":100}\n\x1e{}\n'
    assert ask("POST /lines", b'{"price":1}\n{"price":"x"}', LINES).status == 422


def test_json_in_a_string(ask):
    got = ask("GET /wrapped", says={"text": '{"cents": 150}'})
    assert json.loads(got.json["text"]) == {"price": 1.5}
    assert ask("GET /wrapped", says={"text": '{"cents": 150'}).json == {}  # By `unfit: omit`.


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ({"price": None}, {"cents": None}),
        ({"city": None}, {"place": {"city": None}}),
        ({"name": None, "parts": None}, {"name": None, "parts": None}),
        ({"parts": [{"sku": "a"}]}, {"parts": [{"sku": "a", "unit": "piece"}]}),
    ],
)
def test_merge_patch(ask, sent, seen):
    assert ask("PATCH /item", sent, MERGE).seen.json == seen


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "replace", "path": "/price", "value": 1},
        {"op": "replace", "path": "/cents", "value": 1},
        {"op": "remove", "path": "/city"},
        {"op": "copy", "from": "/city", "path": "/name"},
        {"op": "replace", "path": "", "value": {"price": 1}},
    ],
)
def test_a_json_patch_that_names_a_changed_field_is_refused(ask, operation):
    got = ask("PATCH /item", [operation], PATCH)
    assert (got.status, got.seen) == (422, None)


def test_another_json_patch_keeps_its_bytes(ask):
    sent = b'[ {"op": "replace", "path": "/name", "value": "price"} ]'
    assert ask("PATCH /item", sent, PATCH).seen.body == sent


def test_media_types_that_differ_by_a_parameter(ask):
    def answer(kind):
        return ask("GET /views", says={"cents": 100, "label": "a"}, adds={"content-type": kind})

    assert answer("application/json; charset=utf-8").json == {"price": 1, "label": "a"}
    assert answer('application/json;charset=utf-8;View="brief"').json == {"cents": 100, "title": "a"}  # fmt: skip


@pytest.mark.parametrize(("status", "expected"), [(201, {"price": 1}), (409, {"price": 1}), (418, {"cents": 100})])  # fmt: skip
def test_statuses(ask, status, expected):
    got = ask("PUT /item", b"{}", status=status, says={"cents": 100})
    assert (got.status, got.json) == (status, expected)


def test_a_listed_range(ask):
    got = ask("GET /range", headers={"range": "items=0-0"}, status=206, says=[{"cents": 100}])
    assert (got.seen.headers["range"], got.status, got.json) == ("items=0-0", 206, [{"price": 1}])


def test_sloppy_bodies_are_left_to_the_application(ask):
    sent = {"price": "2", "name": 1, "parts": False, "other": [None]}
    assert ask("PUT /item", sent).seen.json == {"cents": 200, "name": 1, "parts": False, "other": [None]}  # fmt: skip
    assert ask("PUT /item", {"parts": "none"}).seen.json == {"parts": "none"}
    assert ask("PUT /item", [{"price": 1}]).status == 422
    assert ask("PUT /item").seen.body == b""


def test_omit_takes_in_every_rejection_beneath_it(ask):
    items = [{"kind": "coin"}, {"kind": "card", "cents": 100}, {"kind": "card", "sum": 2}]
    items.append({"kind": "card", "cents": "many"})
    assert ask("GET /page", says={"items": items}).json == {"items": [{"kind": "card", "sum": 1}]}


def test_a_mappings_unfit_holds_for_responses_only(ask):
    assert ask("GET /tickets", says={"status": "held"}).json == {}
    got = ask("DELETE /tickets?status=draft")
    assert (fault(got), got.seen) == ((422, "unrepresentable", "query", "status"), None)
