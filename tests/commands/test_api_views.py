"""The notes, the changelog, the report and the other commands, on an API."""

import difflib
import re

import pytest

from tests.support.project import COMMAND, Project, obj

CONTRACT = """\
api: {}
versions:
  "1": {openapi: a.json}
  "2": {openapi: b.json}
mappings:
  - old: "1"
    new: "2"
    rules:
      - {old: Money.amount, new: Money.cents}
      - {field: Order.status, unfit: {use: paid}}
      - {new: Draft.locale, default: en}
      - {old: "* query.after", new: "* query.cursor"}
      - {new: "GET /orders 200.more"}
      - {old: "GET /receipts/{id}", new: "GET /invoices/{key}"}
      - {old: "POST /fax"}
      - {new: "POST /refunds"}
"""


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema):
    return {"description": "", "content": {"application/json": {"schema": schema}}}


def document(is_new, **money):
    def pick(old, new):
        return new if is_new else old

    order, empty = {"200": body(ref("Order"))}, {"responses": {"204": {"description": ""}}}
    page = obj(data={"type": "array", "items": ref("Order")}, **pick({}, {"more": "boolean"}))
    after = {"name": pick("after", "cursor"), "in": "query", "schema": {"type": "string"}}
    paths = {
        "/orders": {
            "get": {"parameters": [after], "responses": {"200": body(page)}},
            "post": {"requestBody": body(ref("Draft")), "responses": order},
        },
        pick("/receipts/{id}", "/invoices/{key}"): {"get": {"responses": order}},
        pick("/fax", "/refunds"): {"post": empty},
        pick("/ping/{a}", "/ping/{b}"): {"get": empty},
    }
    schemas = {
        "Money": obj(**{pick("amount", "cents"): "integer"}, **money),
        "Order": obj(
            pick([], ["total"]), total=ref("Money"), status={"enum": ["paid", *pick([], ["held"])]}
        ),
        "Draft": obj(
            pick([], ["locale"]),
            tip=ref("Money"),
            note={"type": "string", "deprecated": is_new},
            speed={"enum": ["slow", *pick([], ["fast"])]},
            **pick({}, {"locale": "string"}),
        ),
    }
    webhooks = {"paid": {"post": {"requestBody": body(ref("Order"))}}}
    info = {"title": "Shop", "version": pick("1", "2")}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "webhooks": webhooks} | {
        "components": {"schemas": schemas}
    }


def shop_in(project):
    return project.contract(CONTRACT, "shop", a=document(False), b=document(True))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return shop_in(Project(tmp_path_factory.mktemp("shop"))).generate()


def test_changelog_judges_each_direction_and_tells_a_component_once(shop):
    readers = "GET /invoices/{key}, GET /orders, POST /orders, webhook paid"
    assert shop.run("changelog").stdout.splitlines() == [
        "shop 2",
        "  removed: POST /fax is gone. Breaks requests.",
        "  renamed: GET /receipts/{id} is now GET /invoices/{key}. Breaks requests.",
        "  added: POST /refunds is new. Breaks no client.",
        "  GET /orders:",
        "    renamed: GET /orders query.after is now GET /orders query.cursor. Breaks requests.",
        "    added: GET /orders 200.more is new. Breaks exact readers.",
        "  Draft, in the requests of POST /orders:",
        "    added: Draft.locale is new. Breaks requests.",
        '    constraint: Draft.speed gains the value "fast". Breaks no client.',
        "    deprecated: Draft.note is deprecated. Breaks no client.",
        f"  Money, in the requests of POST /orders; and in the responses of {readers}:",
        "    renamed: Money.amount is now Money.cents. Breaks requests, and exact and tolerant readers.",
        f"  Order, in the responses of {readers}:",
        "    constraint: Order.total is now required. Breaks no client.",
        '    constraint: Order.status gains the value "held". Breaks exact and tolerant readers.',
        "shop 1",
    ]
    [log] = shop.run("changelog", "--output", "json").json["contracts"]
    assert log["versions"] == shop.package().shop.CHANGELOG
    markdown = shop.run("changelog", "--output", "markdown").stdout
    assert "| added | Draft.locale | is new | yes | no | no |" in markdown


def test_changelog_needs_no_mapping(project):
    shop_in(project).write("specs/shop/contract.yaml", CONTRACT.partition("mappings:")[0])
    text = project.run("changelog").stdout
    assert "removed: Money.amount is gone. Breaks requests, and exact and tolerant" in text
    assert "removed: GET /receipts/{id} is gone." in text


def test_notes_go_by_operation_and_component(shop):
    notes = shop.read("generated/shop/README.md")
    assert re.findall("^### (.*)", notes, re.MULTILINE) == [
        "GET /invoices/{key}",
        "GET /orders",
        "GET /ping/{b}",
        "Draft",
        "Money",
        "Order",
    ]
    assert "- GET /receipts/{id} is now GET /invoices/{key}.\n" in notes
    assert (
        "Requests:\n\n- Rename query.after to query.cursor.\n\nResponses:\n\n- Drop 200.more.\n"
        in notes
    )
    assert "Requests of POST /orders:\n\n- Rename amount to cents.\n" in notes
    assert "POST /orders, webhook paid:\n\n- Rename cents to amount.\n" in notes


def test_one_new_rule_changes_one_entry_of_the_notes_and_the_changelog(shop, project):
    shop_in(project).write("specs/shop/b.json", document(True, currency="string"))
    project.write("specs/shop/contract.yaml", f"{CONTRACT}      - {{new: Money.currency}}\n")
    project.generate()
    for file, most in (("README.md", 1), ("changelog.py", 4)):  # An entry has 4 lines.
        before, after = (one.read(f"generated/shop/{file}").splitlines() for one in (shop, project))
        changed = [line for line in difflib.ndiff(before, after) if line[0] in "+-"]
        assert len(changed) <= most
        assert sum("currency" in line for line in changed) == 1


def test_report_has_a_row_for_each_operation_that_changes(shop):
    assert shop.run("report").status == 0
    rows = re.findall(
        '<th scope="row">(.*?)</th><td>(.*?)</td><td>(.*?)</td>', shop.read("report.html")
    )
    assert rows == [
        ("GET /invoices/{key}", "Lossless.", "Lossy, may reject."),
        ("GET /orders", "Lossless, may reject.", "Lossy, may reject."),
        ("POST /orders", "Lossless, may reject.", "Lossy, may reject."),
        ("webhook paid", "Unchanged.", "Lossy, may reject."),
    ]


def test_adapt_takes_a_type(shop):
    call = [*COMMAND, "adapt", "shop", "--from", "1", "--to", "2"]
    done = shop.spawn(*call, "--type", "Money", stdin='[{"amount": 1}, {"amount": 2}]')
    assert done.stdout == '{"cents":1}\n{"cents":2}\n'
    assert "name the payloads' component with --type" in shop.spawn(*call).stderr
    assert "Did you mean Money?" in shop.spawn(*call, "--type", "Mony").stderr


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("scan specs", "shop is an API, whose types `scan` does not follow."),
        ("migrate shop specs --from 1 --to 2", "shop is an API"),
        ("retire shop 1", "lists no consumers; list them, or give --usage"),
    ],
)
def test_other_commands_answer_in_a_sentence(shop, command, said):
    done = shop.run(*command.split())
    assert done.status
    assert said in done.said


def test_retire_holds_a_consumer_to_its_own_type(project):
    shop_in(project).write(
        "specs/shop/contract.yaml",
        f"""{CONTRACT}default_version: "2"
consumers: {{till: {{reads: "1", type: Draft}}}}
cases: {{one: {{outputs: {{new: {{version: "2", type: Draft, payload: {{locale: en}}}}}}}}}}
""",
    )
    done = project.generate().run("retire", "shop", "1")
    assert "blocks: till may read Draft.tip.amount, which version 2 lacks" in done.stdout
