"""A 1.0.0 consumer gets the right values from the 3.0.0 tool: by command line, HTTP and MCP."""

import asyncio
import socket
import sys
import threading

import httpx
import pytest
import uvicorn
from fastapi import FastAPI, HTTPException, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse, StreamingResponse
from mcp import Client, StdioServerParameters

from examples.get_user import get_user, web
from generated import user
from generated.user.http import VersionMiddleware
from tests.support.project import REPOSITORY, Project, obj

FACTS = user.consumers.BillingFacts(42, "Example User", "user@example.com", "active")


def billing(envelope):
    assert type(user.Reader().read(envelope)) is user.UserV1_0_0
    return user.consumers.billing(envelope["data"])


def test_argparse():
    def run(*arguments):
        return Project(REPOSITORY).python("-m", "examples.get_user", *arguments)

    assert billing(run("get", "42", "--schema-version", "1.0").json) == FACTS
    assert run("changelog", "--output", "json").json["versions"] == user.CHANGELOG
    assert "removed: name is gone" in run("changelog").stdout
    refused = run("get", "42", "--schema-version", "7")
    assert (refused.status, refused.json["error"]["supported"]) == (
        2,
        ["1.0.0", "1.1.0", "2.0.0", "3.0.0"],
    )


CLICK = """
import click
from generated.user.click import add_commands, print_response, version_option
app = click.Group()
@app.command()
@version_option
def get(schema_version: str | None) -> None:
"""
TYPER = """
import typer
from generated.user.typer import SchemaVersion, add_commands, print_response
app = typer.Typer()
@app.command()
def get(schema_version: SchemaVersion = None) -> None:
"""


@pytest.mark.parametrize(("framework", "start"), [("click", CLICK), ("typer", TYPER)])
def test_click_and_typer(project, framework, start):
    project.copy_example("user").edit("specs/user/contract.yaml", "argparse, http, mcp", framework)
    ending = (
        f"    raise SystemExit(print_response(lambda: {get_user(42)}, '3.0.0', schema_version))\n"
    )
    project.generate().write("tool.py", f"{start}{ending}add_commands(app)\napp()\n")
    assert (
        project.python("tool.py", "get", "--schema-version", "1.0.0").json["data"]["name"]
        == "Example User"
    )
    assert (
        project.run("audit", "--output", "json", "--", "python", "tool.py", "get").json["score"]
        == 3
    )
    done = project.python("-m", "mypy", "--strict", "tool.py")
    assert done.status == 0, done.said


def serve(app):
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    with httpx.Client(
        base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", trust_env=False
    ) as client:
        yield client
    server.should_exit = True
    thread.join()


@pytest.fixture(scope="module")
def example():
    yield from serve(web.app)


@pytest.fixture(scope="module")
def awkward():
    app = FastAPI()
    headers = {"ETag": '"v3"', "Vary": "Origin", "X-Own": "kept"}
    app.api_route("/u/tagged", methods=["GET", "HEAD"])(
        lambda: JSONResponse(get_user(42), headers=headers)
    )
    app.get("/u/invalid")(lambda: get_user(42) | {"email_address": "secret"})
    app.get("/u/text")(lambda: Response("plain", media_type="text/plain", headers=headers))
    app.delete("/u/tagged")(lambda: {"deleted": True})
    app.get("/other")(lambda: {"any": "thing"})

    @app.get("/u/streamed")
    def streamed():
        text = bytes(JSONResponse(get_user(42)).body)
        return StreamingResponse(iter([text[:9], text[9:]]), media_type="application/json")

    @app.get("/u/missing")
    def missing():
        raise HTTPException(404, "gone")

    app.add_middleware(GZipMiddleware, minimum_size=1)
    app.add_middleware(
        VersionMiddleware, paths=["/u/{rest:path}"], source="3.0.0", methods=["get", "head"]
    )
    yield from serve(app)


@pytest.mark.parametrize(
    "asking", [{"headers": {"Schema-Version": "1.0"}}, {"params": {"schema_version": "1.0"}}]
)
def test_http(example, asking):
    response = example.get("/users/42", **asking)
    assert billing(response.json()) == FACTS
    assert {
        key: response.headers[key]
        for key in ("schema-version", "vary", "deprecation", "sunset", "content-length")
    } == {
        "schema-version": "1.0.0",
        "vary": "Schema-Version, Schema-Consumer",
        "deprecation": "@1782864000",
        "sunset": "Sat, 01 Jan 2028 00:00:00 GMT",
        "content-length": str(len(response.content)),
    }


def test_http_default_and_pin(example, project, monkeypatch):
    monkeypatch.setenv(
        "SCHEMASHIM_PINS", str(project.write("pins.json", {"user": {"billing": "2.0.0"}}))
    )
    assert (
        example.get("/users/1", headers={"Schema-Consumer": "billing"}).headers["schema-version"]
        == "2.0.0"
    )
    headers = example.get("/users/1").headers
    assert (headers["schema-version"], "deprecation" in headers) == ("1.1.0", False)


@pytest.mark.parametrize("query", ["schema_version=9", "schema_version=1&schema_version=2"])
def test_http_unknown_version_lists_the_supported_ones(example, query):
    response = example.get(f"/users/42?{query}")
    assert (response.status_code, response.json()["error"]["supported"]) == (
        400,
        list(user.VERSIONS),
    )


def test_http_keeps_no_stale_header(awkward):
    for response in (
        awkward.get("/u/tagged", headers={"If-None-Match": '"v3"'}),
        awkward.head("/u/tagged"),
    ):
        assert (response.status_code, response.headers["x-own"], "etag" in response.headers) == (
            200,
            "kept",
            False,
        )
        assert {"Origin", "Schema-Version"} <= set(response.headers["vary"].split(", "))


def test_http_adapts_a_streamed_body(awkward):
    assert billing(awkward.get("/u/streamed?schema_version=1.0").json()) == FACTS


def test_http_never_sends_what_it_cannot_adapt(awkward):
    response = awkward.get("/u/invalid")
    assert (response.status_code, response.json()["error"]["code"]) == (500, "contract_mismatch")
    assert "secret" not in response.text


def test_http_leaves_errors_and_other_content_alone(awkward):
    responses = [awkward.get(path) for path in ("/u/missing", "/u/text", "/other")]
    assert [one.text for one in responses] == ['{"detail":"gone"}', "plain", '{"any":"thing"}']
    assert awkward.delete("/u/tagged").json() == {"deleted": True}
    assert responses[1].headers["etag"] == '"v3"'
    assert not any("schema-version" in one.headers for one in responses)


def over_mcp(arguments, folder, calls, env=None):
    async def session():
        server = StdioServerParameters(command=sys.executable, args=arguments, cwd=folder, env=env)
        async with Client(server) as client:
            listed = {tool.name: tool for tool in (await client.list_tools()).tools}
            return listed, [await client.call_tool(*call) for call in calls]

    return asyncio.run(session())


def test_mcp(project):
    names = ["get_user", "get_user_v1_0_0", "get_user_v1_1_0", "get_user_v2_0_0", "get_user_v3_0_0"]
    env = {
        "SCHEMASHIM_CONSUMER": "agent",
        "SCHEMASHIM_PINS": str(project.write("pins.json", {"user": {"agent": "2"}})),
    }
    listed, results = over_mcp(
        ["-m", "examples.get_user.mcp_server"],
        REPOSITORY,
        [(name, {"user_id": 42}) for name in names],
        env,
    )
    assert list(listed) == names
    assert [one.structured_content["meta"]["schema_version"] for one in results] == [
        "2.0.0",
        *user.VERSIONS,
    ]
    assert billing(results[1].structured_content) == FACTS
    assert listed["get_user_v1_0_0"].output_schema["properties"]["data"]["required"] == [
        "id",
        "name",
        "email",
        "status",
    ]


def test_mcp_client_takes_decimals_and_patterns_that_python_lacks(project):
    price, name = {"type": "number", "multipleOf": 0.01}, {"pattern": r"^\p{L}+$"}
    text = "integrations: mcp\nversions: {'1': {schema: a.json}}"
    project.contract(text, a=obj(price=price, name=name)).generate()
    server = """
        from decimal import Decimal
        from mcp.server.mcpserver import MCPServer
        from generated.sample.mcp import tools
        def item():
            return {"price": Decimal("19.99"), "name": "Tea"}
        MCPServer("shop", tools=tools(item, "1")).run("stdio")
    """
    _, [result] = over_mcp([str(project.write("server.py", server))], project.root, [("item", {})])
    assert result.structured_content == {"price": 19.99, "name": "Tea"}


def test_mcp_with_references_no_envelope_and_a_payload_that_does_not_fit(project):
    old = obj(n={"$ref": "#/$defs/Small"}) | {"$defs": {"Small": {"type": "integer", "maximum": 9}}}
    project.pair(old, obj(n="integer"), top="integrations: mcp").generate()
    server = """
        from mcp.server.mcpserver import MCPServer
        from generated.sample.mcp import tools
        async def count(n: int):
            return {"n": n}
        MCPServer("counter", tools=tools(count, "2")).run("stdio")
    """
    _, (fits, too_large) = over_mcp(
        [str(project.write("server.py", server))],
        project.root,
        [("count", {"n": n}) for n in (1, 10)],
    )
    assert fits.structured_content == {"n": 1}
    assert too_large.is_error
    assert "unrepresentable" in too_large.content[0].text
