"""Each verdict's file and line, in every format."""

import pytest

from tests.support.project import obj

ORDER = """\
type: object
required:
  - id
properties:
  id: {type: string}
  note: {type: string}
  size:
    type: integer
    default: 1
    maximum: 5
  total: {$ref: "#/$defs/Money"}
$defs:
  Money:
    properties:
      currency:
        description: As in ISO 4217.
        enum: [EUR]
"""
API = """\
openapi: 3.1.0
paths:
  /orders:
    post:
      parameters:
        - {name: dry, in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/Limit"
      requestBody:
        content:
          application/json:
            schema:
              properties:
                gift: {type: string}
      responses:
        "200":
          description: Done.
          headers:
            X-Left: {schema: {type: number}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Order"}}
components:
  parameters:
    Limit: {name: limit, in: query, schema: {type: integer, maximum: 500}}
  schemas:
    Order:
      properties:
        state: {enum: [paid]}
"""


def edited(project, text, old, new):
    project.write("old.yaml", text)
    project.write("new.yaml", text.replace(old, new))
    return "diff", "old.yaml", "new.yaml"


def lines_of(done):
    positions = [one["position"] for one in done.json["verdicts"] if one["verdict"] != "safe"]
    return [f"{one['file']}:{one['line']}" for one in positions]


@pytest.mark.parametrize(
    ("text", "old", "new", "options", "expected"),
    [
        (ORDER, "maximum: 5", "maximum: 9", [], "new.yaml:10"),
        (ORDER, "    maximum: 5\n", "", [], "new.yaml:7"),
        (ORDER, "default: 1", "default: 2", [], "new.yaml:9"),
        (ORDER, "[EUR]", "[EUR, NOK]", [], "new.yaml:17"),
        (ORDER, "  note: {type: string}\n", "", [], "old.yaml:6"),
        (ORDER, "  - id\n", "  - id\n  - note\n", ["--request"], "new.yaml:4"),
        (API, "[paid]", "[paid, lost]", [], "new.yaml:27"),
        (API, "maximum: 500", "maximum: 100", [], "new.yaml:23"),
        (API, "{type: boolean}", "{type: integer}", [], "new.yaml:6"),
        (API, "gift: {type: string}", "gift: {type: integer}", [], "new.yaml:13"),
        (API, "{type: number}", "{type: string}", [], "new.yaml:18"),
    ],
)
def test_the_line_is_that_of_the_edit(project, text, old, new, options, expected):
    call = edited(project, text, old, new)
    assert lines_of(project.run(*call, *options, "--output", "json")) == [expected]


def test_since_a_commit_a_removed_field_is_shown_at_its_object(project):
    project.write("specs/sample/a.yaml", ORDER)
    project.contract("versions: {'1': {schema: a.yaml}}").commit()
    project.edit("specs/sample/a.yaml", "      currency:", "      unit:")
    done = project.run("diff", "--base", "HEAD", "--output", "json")
    assert set(lines_of(done)) == {"specs/sample/a.yaml:13"}


def test_text_and_markdown(project):
    call = edited(project, ORDER, "maximum: 5", "maximum: 9")
    assert "\n    at new.yaml:10:5\n" in project.run(*call).stdout
    assert " | new.yaml:10 |\n" in project.run(*call, "--output", "markdown").stdout


def test_users_text_cannot_start_a_workflow_command(project, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.root.parent))
    project.write("a,%.json", obj(**{"100%0A\r\n::notice::x": "string"}))
    project.write("b.json", obj(other="string"))
    done = project.run("diff", "a,%.json", "b.json", "--output", "github")
    line, summary = done.stdout.splitlines()
    assert line.startswith(f"::error file={project.root.name}/a%2C%25.json,line=")
    assert r",title=breaks::100%250A\r\n::notice::x is gone.%0A" in line
    assert (done.status, summary) == (1, "1 breaks.")


def test_an_accepted_break_is_a_notice(project):
    text = "versions: {'1': {schema: a.json}}\n"
    project.contract(text, a={"type": "string"}).commit()
    project.write("specs/sample/a.json", {"type": "integer"})
    [verdict] = project.run("diff", "--base", "HEAD", "--output", "json").json["verdicts"]
    project.contract(f"{text}accepted: [{{id: {verdict['id']}, reason: Known.}}]")
    done = project.run("diff", "--base", "HEAD", "--output", "github")
    assert done.status == 0
    assert done.stdout.startswith("::notice file=specs/sample/a.json,")
    assert ",title=sample%2C reader of 1%3A accepted::" in done.stdout


def test_a_refusal_is_an_annotation(project):
    done = project.run(*edited(project, ORDER, 'Money"', 'Cash"'), "--output", "github")
    assert done.status == 1
    assert done.stdout.startswith("::error file=new.yaml,line=11,col=17,title=invalid_schema::")
