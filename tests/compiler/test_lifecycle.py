"""The deprecation window, and what a producer must be able to serve."""

import pytest

from tests.support.project import obj

NODE = {"$ref": "#/$defs/Node"}
KIDS = {"type": "array", "items": NODE}
SCHEMAS = {
    "plain": obj(x="string"),
    "nullable": obj(x={"type": ["string", "null"]}),
    "major": obj(x="number"),
    "minor": obj(x="integer"),
    "empty": obj(),
    "tree": NODE | {"$defs": {"Node": obj(top=KIDS, x={"deprecated": True})}},
    "bare": NODE | {"$defs": {"Node": obj(top=KIDS)}},
}
GOES_IN_3 = "{schema: plain.json, fields: {x: {deprecated: {removed_in: 3.0.0}}}}"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (
            "versions: {1.0.0: {schema: plain.json}, 1.0.1: {schema: nullable.json}}",
            ["removed_too_soon"],
        ),
        ("versions: {1.0.0: {schema: major.json}, 1.0.1: {schema: minor.json}}", []),
        (
            """versions: {1.0.0: {schema: major.json}, 1.0.1: {schema: minor.json}}
            mappings: [{old: 1.0.0, new: 1.0.1, rules: [{field: x, convert: {scale: 100}}]}]""",
            ["removed_too_soon"],
        ),
        (
            """versions: {1.0.0: {schema: plain.json}, 1.1.0: {schema: plain.json,
              fields: {x: {stability: experimental}}}, 1.2.0: {schema: empty.json}}""",
            ["removed_too_soon"],
        ),
        ("versions: {1.0.0: {schema: tree.json}, 3.0.0: {schema: bare.json}}", []),
        (
            f"""versions: {{1.0.0: {GOES_IN_3}, 3.0.0-rc.1: {{schema: empty.json}},
              3.0.0: {{schema: empty.json}}}}""",
            [],
        ),
        (f"versions: {{1.0.0: {GOES_IN_3.replace('3.0.0', '2027-06-01')}}}", ["invalid_spec"]),
        (
            "versions: {1.0.0: {schema: plain.json, fields: {x: {deprecated: {use: x}}}}}",
            ["invalid_spec"],
        ),
        (
            """default_version: 1.0.0
            versions: {1.0.0: {schema: plain.json}, 2.0.0: {schema: plain.json}}
            mappings: [{old: 1.0.0, new: 2.0.0, direction: up}]""",
            ["warning"],
        ),
        (
            """integrations: mcp
            versions: {1.0.0: {schema: empty.json}, 1.1.0: {schema: plain.json}}
            mappings: [{old: 1.0.0, new: 1.1.0, rules: [{new: x, default: {param: name}}]}]""",
            ["invalid_spec"],
        ),
    ],
)
def test_findings(project, text, codes):
    project.contract(f"            envelope: true\n            {text}", **SCHEMAS)
    findings = project.run("generate", "--output", "json").json["findings"]
    assert [one["code"] for one in findings] == codes
