"""`audit` scores what it sees, and says what it could not see."""

import pytest

from tests.support.project import REPOSITORY, Project

WARNING = {"code": "FIELD_DEPRECATED", "field": "name", "removed_in": "3.0.0"}
VERSIONED = {"ok": True, "meta": {"schema_version": "1.1.0"}, "data": {}}


def audit(project, *command):
    done = project.run("audit", "--output", "json", "--", *command)
    return done.json["score"], {
        one["name"]: one["status"] for one in done.json["checks"] if one["status"] != "met"
    }


def test_example_scores_3():
    assert audit(
        Project(REPOSITORY), "python", "-W", "ignore", "-m", "examples.get_user", "get", "42"
    ) == (3, {})


@pytest.mark.parametrize(
    ("response", "score", "name", "status"),
    [
        ({"name": "A"}, 0, "a version in the response", "missing"),
        ({"meta": {"tool_version": ""}}, 0, "a version in the response", "missing"),
        (
            {"meta": {"schema_version": "1.1.0"}, "warnings": [WARNING], "needs": "3.11.0"},
            2,
            "changelog --output json",
            "missing",
        ),
        ([], 0, "a working --schema-version", "not observed"),
        ({"meta": {"tool_version": "2.4.1"}}, 1, "a semver meta.schema_version", "missing"),
        (
            {"meta": {"schema_version": "1"}, "warnings": [WARNING]},
            1,
            "a semver meta.schema_version",
            "missing",
        ),
        (
            VERSIONED | {"warnings": []},
            1,
            "FIELD_DEPRECATED warnings with removed_in",
            "not observed",
        ),
        (
            VERSIONED | {"warnings": [{"code": "FIELD_DEPRECATED"}]},
            1,
            "FIELD_DEPRECATED warnings with removed_in",
            "missing",
        ),
        (VERSIONED | {"warnings": [WARNING]}, 2, "a working --schema-version", "missing"),
        (VERSIONED | {"warnings": [WARNING]}, 2, "changelog --output json", "missing"),
    ],
)
def test_tool_that_ignores_its_arguments(project, response, score, name, status):
    project.write("tool.py", f"import json\nprint(json.dumps({response}))")
    found, unmet = audit(project, "python", "tool.py")
    assert (found, unmet[name]) == (score, status)


@pytest.mark.parametrize("script", ["print('hello')", "exit(1)"])
def test_tool_that_gives_no_json_gets_no_score(project, script):
    done = project.run("audit", "--", "python", project.write("tool.py", script))
    assert (done.status, done.stdout, "cannot be scored" in done.stderr) == (1, "", True)


TOOL = """
    import json, sys
    words = sys.argv[1:]
    asked = words[-1] if "--schema-version" in words else "2.0.0"
    if asked not in {served}:
        sys.exit(2)
    listed = [{{"version": v, "status": "supported"}} for v in ("1.0.0", "2.0.0")]
    data = listed if words[0] == {subcommand!r} else words[0]
    meta = {{"schema_version": asked, "stability": "stable"}}
    print(json.dumps({{"meta": meta, "data": data, "warnings": [{warning}]}}))
"""


@pytest.mark.parametrize(
    ("served", "subcommand", "unmet"),
    [
        (["1.0.0", "2.0.0"], "changelog", {}),
        (["2.0.0"], "changelog", {"a working --schema-version": "missing"}),
        (["1.0.0", "2.0.0"], "history", {"changelog --output json": "missing"}),
    ],
)
def test_tool_that_takes_any_word_for_a_query(project, served, subcommand, unmet):
    project.write("tool.py", TOOL.format(served=served, subcommand=subcommand, warning=WARNING))
    assert audit(project, "python", "tool.py", "query")[1] == unmet
