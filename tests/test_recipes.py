"""Each row of docs/recipes.md, with the rules above it."""

import json
import re

import pytest

from tests.support.project import REPOSITORY, Project, obj, outcome_of


def listed(items):
    return {"type": "array", "items": items}


def mapped(values):
    return {"type": "object", "additionalProperties": {"type": values}}


def tagged(*tags):
    return listed({"anyOf": [obj(["type"], type={"const": tag}) for tag in tags]})


CELL_TYPE = {"enum": ["code", "markdown"]}
SCHEMAS = {
    "rename": [obj(stations=listed(obj(**{f"num_{noun}_available": "integer"}))) for noun in ("bikes", "vehicles")],
    "duration": [obj(nodeStartupTimeout="string"), obj(checks=obj(nodeStartupTimeoutSeconds="integer"))],
    "epoch": [obj(last_updated="integer"), obj(last_updated={"type": "string", "format": "date-time"})],
    "values": [obj(output_type={"enum": [*own, "stream"]}) for own in (["pyout", "pyerr"], ["execute_result", "error"])],
    "wrap": [obj(name="string"), obj(name=listed(obj(["text", "language"], text="string", language="string")))],
    "carry": [obj(name="string"), obj(name="string", title="string")],
    "default": [obj(content="array"), obj(["resultType"], content="array", resultType="string")],
    "computed": [obj(cells=listed(obj())), obj(cells=listed(obj(["id"], id="string")))],
    "use": [obj(type={"enum": ["vcs", "other", *own]}) for own in ([], ["threat-model"])],
    "omit": [obj(content=tagged("text", "image")), obj(content=tagged("text", "image", "audio"))],
    "named": [obj(png="string", text="string"), obj(data=mapped("string"))],
    "flatten": [obj(worksheets=listed(obj(cells=listed(obj(input="string"))))), obj(cells=listed(obj(source="string")))],
    "entries": [
        obj(vehicle_capacity=mapped("integer")),
        obj(vehicle_types_capacity=listed(obj(vehicle_type_ids=listed({"type": "string"}), count="integer"))),
    ],
    "when": [obj(cell_type=CELL_TYPE, input="string", source="string"), obj(cell_type=CELL_TYPE, source="string")],
}  # fmt: skip
SECTIONS = (REPOSITORY / "docs/recipes.md").read_text("utf-8").split("\n## ")
BLOCK = re.compile(r'```(\w+) recipe="(\w+)"\n(.*?)```', re.DOTALL)
ROWS = [
    (BLOCK.search(section)[2], *row)
    for section in SECTIONS
    for row in re.findall(r"^\| `(.*)` \| (.) \| `(.*)` \|$", section, re.MULTILINE)
]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("recipes"))
    versions = "versions: {'1': {schema: a.json}, '2': {schema: b.json}}"
    for language, name, text in BLOCK.findall("".join(SECTIONS)):
        if language == "python":
            project.write(f"specs/{name}/hooks.py", text)
        else:
            rules = text.replace("\n", "\n  ")
            contract = f"{versions}\nmappings:\n- old: '1'\n  new: '2'\n  rules:\n  {rules}"
            project.contract(contract, name, **dict(zip("ab", SCHEMAS[name], strict=True)))
    return project.generate().package()


def test_each_recipe_has_a_row():
    assert {name for name, *_ in ROWS} == set(SCHEMAS)


@pytest.mark.parametrize(("name", "old", "arrow", "new"), ROWS)
def test_row(package, name, old, arrow, new):
    ways = {"→": [(old, new, "2", "1")], "←": [(new, old, "1", "2")]}
    for given, expected, to, source in ways.get(arrow) or ways["→"] + ways["←"]:
        result = outcome_of(getattr(package, name).adapt, given, to, source)
        if expected == "unrepresentable":
            assert result.startswith(expected)
        else:
            assert result == json.loads(expected)
