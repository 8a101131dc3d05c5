"""Forms, urlencoded and multipart, follow the same rules as JSON."""

import json
from urllib.parse import unquote

import pytest

from tests.support.api import EMPTY, NUMBER, TEXT, WHOLE, array, fault, openapi, ref, two_versions
from tests.support.project import obj

URLENCODED = {"content-type": "application/x-www-form-urlencoded"}
MULTIPART = {"content-type": "multipart/form-data; boundary=edge"}
FILE = {"type": "string", "format": "binary"}
JSON_PART = "\r\nContent-Type: application/json"


def document(at):
    def post(name):
        kinds = (URLENCODED["content-type"], "multipart/form-data", "application/json")
        content = {kind: {"schema": ref(name)} for kind in kinds}
        return {"post": {"requestBody": {"content": content}, "responses": EMPTY}}

    changed = at(
        {"price": NUMBER, "note": TEXT, "photo": FILE, "tags": array(TEXT), "city": TEXT},
        {"cents": WHOLE, "memo": TEXT, "image": FILE, "labels": array(TEXT), "place": obj(city=TEXT)},
    )  # fmt: skip
    schemas = {
        "Order": obj(name=TEXT, ship=ref("Address"), lines=array(ref("Line")), **changed),
        "Address": obj(street=TEXT, **{at("zip", "code"): TEXT}),
        "Line": obj(sku=TEXT, **{at("qty", "count"): WHOLE}),
        "Same": obj(name=TEXT),
        "Signup": obj(at([], ["region"]), name=TEXT, **at({}, {"region": TEXT})),
    }
    return openapi({"/orders": post("Order"), "/same": post("Same"), "/signups": post("Signup")}, schemas)  # fmt: skip


RULES = """
  rules:
    - {old: Order.price, new: Order.cents, convert: {scale: 100}}
    - {old: Order.note, new: Order.memo}
    - {old: Order.photo, new: Order.image}
    - {old: Order.tags, new: Order.labels}
    - {old: Order.city, new: Order.place.city}
    - {old: Address.zip, new: Address.code}
    - {old: Line.qty, new: Line.count}
    - {new: Signup.region, default: eu}
"""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return two_versions(tmp_path_factory.mktemp("forms"), document, RULES)


def form(*parts):
    """Each part is its name, its content, and perhaps what follows the name in its head."""
    sections = (
        f'--edge\r\nContent-Disposition: form-data; name="{name}"{"".join(more)}\r\n\r\n{text}\r\n'
        for name, text, *more in parts
    )
    return "".join([*sections, "--edge--\r\n"]).encode("latin-1")


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ("price=19.99&name=a+b", "cents=1999&name=a+b"),
        ("note=&name", "memo=&name"),
        ("price=", "cents="),
        ("tags=a&name=n&tags=b", "labels=a&name=n&labels=b"),
        ("tags[]=a&tags[]=b", "labels[]=a&labels[]=b"),
        ("tags=[a]", "labels=[a]"),
        ("ship[zip]=007&ship[street]=s", "ship[street]=s&ship[code]=007"),
        ("ship.zip=007", "ship.code=007"),
        ("ship=", "ship="),
        ('ship={"zip":"1"}', 'ship={"code":"1"}'),
        ("lines[0][qty]=02&lines[1][sku]=s", "lines[0][count]=02&lines[1][sku]=s"),
        ("lines[0]qty=2", "lines[0]count=2"),
        ("lines[0].qty=2", "lines[0].count=2"),
        ('lines={"qty":2}', 'lines={"count":2}'),
        ('ship=+{"zip":"1"}', 'ship={"code":"1"}'),
        ("ship={broken", "ship={broken"),
        ('lines=[{"qty":2}]', 'lines=[{"count":2}]'),
        ('lines={"qty":2}&lines={"qty":3}', 'lines={"count":2}&lines={"count":3}'),
        ("city=Oslo&ship[street]=s", "place[city]=Oslo&ship[street]=s"),
    ],
)
def test_urlencoded(ask, sent, seen):
    got = ask("POST /orders", sent.encode(), URLENCODED)
    assert got.seen, got.json
    assert unquote(got.seen.body.decode()) == seen
    assert got.seen.headers["content-length"] == str(len(got.seen.body))


@pytest.mark.parametrize(
    ("sent", "code", "path"),
    [
        ("price=cheap", "contract_mismatch", "price"),
        ("price=1&price=2", "contract_mismatch", "price"),
        ("price=0.001", "unrepresentable", "price"),
        ("cents=1", "unrepresentable", "cents"),
        ("ship[code]=1", "unrepresentable", "ship.code"),
        ("lines[][qty]=2", "contract_mismatch", "lines"),
    ],
)
def test_what_cannot_be_adapted_is_refused(ask, sent, code, path):
    got = ask("POST /orders", sent.encode(), URLENCODED)
    assert got.seen is None, got.seen.body
    assert fault(got) == (422, code, "body", path)


def test_what_no_rule_touches_keeps_its_bytes(ask):
    odd = b"name=%7e+%FF\xe9&&x[=1&ship[street]=%41"
    assert ask("POST /orders", odd, URLENCODED).seen.body == odd
    assert ask("POST /same", b"no form", MULTIPART).seen.body == b"no form"
    sent = form(("name", "\xff\r\n"), ("other", "x", '; filename="a"'))
    assert ask("POST /orders", sent, MULTIPART).seen.body == sent


def test_a_default_fills_a_form(ask):
    assert ask("POST /signups", b"name=a", URLENCODED).seen.body == b"name=a&region=eu"
    got = ask("POST /signups", form(("name", "a")), MULTIPART)
    assert got.seen.body == form(("name", "a"), ("region", "eu"))


def test_a_file_is_renamed_in_its_place_and_does_not_count_toward_the_limit(ask):
    content, head = "\x00\xff\r\n--edg" * 150_000, '; filename="name=a.png"\r\nContent-Type: image/png'  # fmt: skip
    sent = form(("price", "1.5"), ("note", ""), ("photo", content, head), ("name", "n"))
    seen = ask("POST /orders", sent, MULTIPART, max_request_bytes=1000).seen
    expected = form(("cents", "150"), ("memo", ""), ("image", content, head), ("name", "n"))
    assert (seen.body == expected, seen.headers["content-length"]) == (True, str(len(expected)))
    assert ask("POST /orders", form(("note", "x" * 1001)), MULTIPART, max_request_bytes=1000).status == 413  # fmt: skip


def test_several_files_under_one_name(ask):
    def files(name):
        return form((name, "", '; filename=""'), (name, "b", '; filename="b"'))

    assert ask("POST /orders", files("photo"), MULTIPART).seen.body == files("image")


@pytest.mark.parametrize("head", ["", JSON_PART, f'; filename="blob"{JSON_PART}'])
def test_a_json_part_is_adapted_and_keeps_its_head(ask, head):
    got = ask("POST /orders", form(("ship", json.dumps({"zip": "1"}), head)), MULTIPART)
    assert got.seen.body == form(("ship", '{"code":"1"}', head))


def test_a_list_of_json_parts(ask):
    def lines(key):
        return form(*(("lines", f'{{"{key}":{number}}}', JSON_PART) for number in (1, 2)))

    assert ask("POST /orders", lines("qty"), MULTIPART).seen.body == lines("count")


def test_a_file_is_no_number(ask):
    got = ask("POST /orders", form(("price", "1", '; filename="a"')), MULTIPART)
    assert fault(got) == (422, "contract_mismatch", "body", "price")


@pytest.mark.parametrize(
    ("sent", "content_type", "status"),
    [
        (form(("price", "1"))[:-10], MULTIPART["content-type"], 400),
        (form(("price", "1")), "multipart/form-data", 400),
        (form(("price", "1")), "multipart/form-data; boundary=other", 400),
        (form(("price", "1")), "multipart/form-data; boundary=" + "x" * 5000, 400),
        (b"--edge\r\n\r\n1\r\n--edge--\r\n", MULTIPART["content-type"], 400),
        (form(("note", "a", "\r\nContent-Type: text/plain; charset=punycode")), MULTIPART["content-type"], 415),
        (b"price=1", URLENCODED["content-type"] + "; charset=punycode", 415),
        (rb'ship={"zip":"\ud800"}', URLENCODED["content-type"], 400),
        (b"{}", "application/json; charset=punycode", 415),
        (b"<price>1</price>", "application/xml", 415),
    ],
    ids=range(10),
)  # fmt: skip
def test_a_body_that_cannot_be_read(ask, sent, content_type, status):
    got = ask("POST /orders", sent, {"content-type": content_type})
    assert (got.status, got.seen) == (status, None)


def test_errors_by_field_have_the_callers_names(ask):
    says = {"cents": ["Too low."], "lines": [{}, {"count": ["Required."]}]}
    got = ask("POST /orders", b"price=0", URLENCODED, status=400, says=says)
    assert got.json == {"price": ["Too low."], "lines": [{}, {"qty": ["Required."]}]}
