"""A 1.0.0 consumer gets the right values from the 3.0.0 tool: by command line, HTTP and MCP."""

import pytest
from fastapi import FastAPI, HTTPException, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse, StreamingResponse

from examples.get_user import get_user, web
from generated import user
from generated.user.http import VersionMiddleware
from tests.support.project import REPOSITORY, Project, obj
from tests.support.servers import over_mcp, serve_asgi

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


def test_command_line_keeps_numbers_and_prints_in_any_encoding(project):
    project.pair(obj(), obj(), top="integrations: argparse").generate()
    tool = """
        from generated.sample.argparse import print_response
        print_response(lambda: '{"rate": 99999999999999.99, "name": "\\N{BEER MUG}é"}', "2")
    """
    done = project.python(project.write("tool.py", tool), env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout == '{"rate":99999999999999.99,"name":"\\ud83c\\udf7a\\u00e9"}\n'


@pytest.fixture(scope="module")
def example():
    with serve_asgi(web.app) as client:
        yield client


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
    with serve_asgi(app) as client:
        yield client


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
        assert (response.status_code, response.headers["x-own"], response.headers["etag"]) == (
            200,
            "kept",
            '"v3;schema=1.1.0"',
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
