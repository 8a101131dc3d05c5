"""Each version of a tool takes its own arguments, from the official clients."""

import json
import random
from importlib import import_module

import pytest

from tests.runtime.test_mcp import in_python, in_typescript
from tests.support.node import needs_node
from tests.support.project import Project, obj
from tests.support.servers import over_mcp
from tests.support.tools import search_contracts

SERVER = """
    from dataclasses import dataclass
    from typing import Annotated
    from mcp.server.mcpserver import Context, MCPServer
    from mcp.types import CallToolResult, TextContent
    from pydantic import BaseModel, Field
    from generated import asked
    from generated.asked.mcp import tools as taking
    from generated.found.mcp import tools as answering

    class Tag(BaseModel):
        name: str = Field(max_length=3)

    @dataclass
    class Found:
        count: int

    def search(context: Context, query: str, limit: Annotated[int, Field(le=50)] = 10, tags: list[Tag] = []) -> Found:
        return Found(limit)

    def whole() -> CallToolResult:
        content = [TextContent(type="text", text=text) for text in ("Found two.", '{"count": 2}')]
        return CallToolResult(content=content, structured_content={"count": 2}, _meta={"took": 1})

    def crash(query: str):
        Tag(name="a secret")

    listed = taking(search, "3") + taking(crash, "3") + answering(whole, "3")
    MCPServer("sample", tools=listed + answering(search, "3", arguments=asked, name="both")).run("stdio")
"""
ANSWERED = {
    "old names": (("search_v1", {"q": "a", "max": 3}), {"count": 3}),
    "the function's default": (("search_v2", {"query": "a"}), {"count": 10}),
    "both, oldest": (("both_v1", {"q": "a", "max": 3}), {"n": 3}),
    "both, where only the arguments changed": (("both_v2", {"query": "a", "most": 3}), {"n": 3}),
    "both, newest": (("both_v3", {"query": "a", "limit": 3}), {"count": 3}),
    "a list": (("search_v1", {"q": "a", "tags": [{"n": "x"}]}), {"count": 10}),
    "a whole result": (("whole_v1", {}), {"n": 2}),
} | {
    f"limit {limit}": (("both_v1", {"q": "é", "max": limit}), {"n": limit})
    for limit in random.Random(1).sample(range(-50, 51), 8)
}
REFUSED = {
    "by the schema": (("search_v1", {"q": "a", "max": "3"}), "max: "),
    "by the function": (("search_v1", {"q": "a", "max": 51}), "max: "),
    "inside a list": (("both_v1", {"q": "a", "tags": [{"n": "long"}]}), "tags.0.n: "),
    "an old name in a new version": (("search_v3", {"query": "a", "max": 3}), "max: "),
    "a new name in an old version": (("search_v1", {"q": "a", "limit": 3}), "limit: "),
    "declared, but not taken": (("crash_v1", {"q": "a", "max": 3}), "max: "),
    "an old name inside": (("search_v3", {"query": "a", "tags": [{"n": "x"}]}), "tags.0.n: "),
    "the context": (("search_v3", {"query": "a", "context": 1}), "context: "),
}
CALLS = {name: call for name, (call, _) in (ANSWERED | REFUSED).items()}
CALLS["crash"] = ("crash_v1", {"q": "a"})


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    project = search_contracts(Project(tmp_path_factory.mktemp("arguments")))
    project.contract("integrations: mcp\nversions: {'7': {schema: a.json}}", "other", a=obj())
    project.generate().write("server.py", SERVER)
    return project


@pytest.fixture(scope="module", params=[in_python, pytest.param(in_typescript, marks=needs_node)])
def results(request, server):
    return dict(zip(CALLS, request.param(server, [*CALLS.values()]), strict=True))


@pytest.mark.parametrize("name", ANSWERED)
def test_call_is_answered(results, name):
    assert results[name]["structuredContent"] == ANSWERED[name][1]


@pytest.mark.parametrize("name", REFUSED)
def test_error_has_the_callers_names(results, name):
    assert results[name]["isError"]
    error = json.loads(results[name]["content"][0]["text"])["error"]
    assert error["message"].startswith(REFUSED[name][1])


def test_whole_result_keeps_its_other_parts(results):
    result = results["a whole result"]
    assert [block["text"] for block in result["content"]] == ["Found two.", '{"n":2}']
    assert result["_meta"]["took"] == 1


def test_crash_is_not_told_as_bad_arguments(results):
    assert results["crash"]["content"][0]["text"] == "Error executing tool crash_v1"


def test_each_version_lists_its_schemas(server):
    listed, _ = over_mcp(["server.py"], server.root, [])
    assert [*listed["search_v1"].input_schema["properties"]] == ["q", "max", "tags", "hint"]
    assert listed["both_v2"].input_schema["required"] == ["query"]
    assert listed["both_v2"].output_schema["required"] == ["n"]
    assert listed["both_v2"].description == "Takes asked version 2. Answers in found version 1."


def test_contracts_that_do_not_go_together(server):
    package = server.package().__name__
    asked, found = (import_module(f"{package}.{name}") for name in ("asked", "found"))
    tools = import_module(f"{package}.other.mcp").tools
    with pytest.raises(TypeError, match="role: request"):
        tools(print, "7", arguments=found)
    with pytest.raises(ValueError, match=r"other \(7\) and asked \(1, 2, 3\)"):
        tools(print, "7", arguments=asked)
