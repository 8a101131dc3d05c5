"""Every change, with whom it breaks."""

from generated import user
from tests.support.project import obj


def changes(entry):
    return [
        (c["kind"], c["field"], c["breaks_exact"], c["breaks_tolerant"]) for c in entry["changes"]
    ]


def test_user_example_and_the_package_agree(project):
    [log] = project.copy_example("user").run("changelog", "--output", "json").json["contracts"]
    assert log["versions"] == user.CHANGELOG
    assert [changes(entry) for entry in log["versions"]] == [
        [],
        [
            ("added", "full_name", True, False),
            ("added", "email_address", True, False),
            ("deprecated", "name", False, False),
            ("deprecated", "email", False, False),
        ],
        [
            ("added", "status.since", True, False),
            ("added", "score", True, False),
            ("added", "_internal", True, False),
            ("renamed", "status", True, True),
        ],
        [("removed", "name", True, True), ("removed", "email", True, True)],
    ]
    assert log["versions"][2]["stability"] == {
        "*": "stable",
        "score": "experimental",
        "_internal": "private",
    }


def test_constraints_types_and_meanings_with_no_mapping(project):
    text = """
        versions:
          "1": {schema: a.json, fields: {total: {means: {tax: included}}}}
          "2": {schema: b.json, fields: {total: {means: {tax: excluded}}}}
    """
    old = obj(
        ["id"],
        id="string",
        total="integer",
        wider={"enum": [1]},
        narrower="integer",
        code="integer",
    )
    new = obj(id="string", total="integer", wider={"enum": [1, 2]}, narrower={"type": "integer", "minimum": 0},
              code={"type": "string", "deprecated": True})  # fmt: skip
    [log] = (
        project.contract(text, a=old, b=new).run("changelog", "--output", "json").json["contracts"]
    )
    assert changes(log["versions"][1]) == [
        ("constraint", "id", True, True),
        ("meaning", "total", True, True),
        ("constraint", "wider", True, True),
        ("constraint", "narrower", False, False),
        ("retyped", "code", True, True),
        ("deprecated", "code", False, False),
    ]


def test_text_and_markdown(quote_project):
    assert (
        "renamed: price_minor is now amount_minor. Breaks exact and tolerant readers."
        in quote_project.run("changelog").stdout
    )
    markdown = quote_project.run("changelog", "quote", "--output", "markdown").stdout
    assert "| retyped | amount_minor | was integer, is now string | yes | yes |" in markdown


def test_branches_copies_tiers_and_a_removal_that_is_announced_late(project):
    text = """
        versions:
          "1": {schema: a.json, fields: {copy: {same_as: name}, late: {deprecated: true}}}
          "2":
            schema: b.json
            fields: {copy: {same_as: name}, name: {stability: private}, late: {deprecated: {removed_in: "3"}}}
    """
    first, second = (obj(["kind"], kind={"const": tag}) for tag in "ab")
    shared = {"name": "string", "copy": "string", "late": "string"}
    old, new = obj(["copy"], u=first, **shared), obj(u={"oneOf": [first, second]}, **shared)
    done = project.contract(text, a=old, b=new).run("changelog", "--output", "json")
    assert [
        (one["field"], one["detail"], one["breaks_tolerant"])
        for one in done.json["contracts"][0]["versions"][1]["changes"]
    ] == [
        ("u", "gains a branch of its union", True),
        ("copy", "is now optional", True),
        ("name", "was stable, is now private", False),
        ("late", "is deprecated; it goes in 3", False),
    ]


def test_a_field_that_goes_two_ways_is_only_renamed(project):
    kind = {"enum": ["card", "bank"]}
    old, new = obj(kind=kind, ref="string"), obj(kind=kind, pan="string", iban="string")
    rules = "[{old: ref, new: pan, when: {kind: card}}, {old: ref, new: iban, when: {kind: bank}}]"
    [log] = project.pair(old, new, rules).run("changelog", "--output", "json").json["contracts"]
    assert [one["detail"] for one in log["versions"][1]["changes"]] == [
        'is now pan where kind is "card"',
        'is now iban where kind is "bank"',
    ]
