"""What `snapshot` reads from an application's routes, beyond its OpenAPI document."""

import json

import pytest

DOCUMENT = "specs/store/v1.json"
HEAD = """
from fastapi import APIRouter, FastAPI, Path, Request, WebSocket
from starlette.convertors import StringConvertor, register_url_convertor

app = FastAPI()

def by_key(key: str) -> str: ...
"""
UNVERSIONED = """
async def listen(socket: WebSocket): ...

app.get("/files/{key}")(by_key)
app.mount("/admin", FastAPI())
app.websocket("/live")(listen)
router = APIRouter()
router.websocket("/feed/{room}")(listen)
router.mount("/assets", FastAPI())
app.include_router(router, prefix="/v1")
app.host("cdn.example.com", FastAPI())
app.mount("/", FastAPI())
"""
NAMED = """\
web:app has routes that its document does not describe, so they are not versioned:
    mount /admin
    websocket /live
    websocket /v1/feed/{room}
    mount /v1/assets
    host cdn.example.com
    mount /
"""


@pytest.fixture
def store(project):
    project.write(
        "specs/store/contract.yaml",
        'api: {header: Store-Version}\nversions:\n  "1": {openapi: v1.json, code: "web:app"}\n',
    )
    return project


def snapshot(project, routes, *arguments):
    project.write("web.py", HEAD + routes)
    done = project.run("snapshot", *arguments)
    assert done.status == 0, done.said
    return done.stdout


def marked(project):
    return sorted(
        f"{method} {path} {parameter['in']}.{parameter['name']}"
        for path, item in json.loads(project.read(DOCUMENT))["paths"].items()
        for method in ("get", "put")
        for parameter in item.get(method, {}).get("parameters", [])
        if parameter.get("x-multi-segment") is True
    )


def test_parameters_that_hold_slashes_are_marked(store):
    routes = """
def in_bucket(bucket: str, key: str): ...
def aliased(name: str = Path(alias="key")): ...

app.api_route("/files/{key:path}", methods=["GET", "PUT"])(by_key)
app.get("/aliased/{key:path}")(aliased)
app.get("/mixed/{key:path}")(by_key)
app.put("/mixed/{key}")(by_key)
app.get("/shown/{key}")(by_key)
app.get("/shown/{key:path}", include_in_schema=False)(by_key)

inner, outer = APIRouter(prefix="/objects"), APIRouter()
inner.get("/{key:path}")(in_bucket)
outer.include_router(inner, prefix="/{bucket}")
app.include_router(outer, prefix="/v1")
history = APIRouter()
history.get("/history")(by_key)
app.include_router(history, prefix="/trees/{key:path}")
app.include_router(history, prefix="/leaves/{key}")
"""
    snapshot(store, routes)
    assert marked(store) == [
        "get /aliased/{key} path.key",
        "get /files/{key} path.key",
        "get /mixed/{key} path.key",
        "get /trees/{key}/history path.key",
        "get /v1/{bucket}/objects/{key} path.key",
        "put /files/{key} path.key",
    ]


def test_convertor_is_judged_by_its_regex(store):
    routes = r"""
REGEXES = {
    "month": r"[0-9]{4}/[0-9]{2}", "spaceless": r"\S+", "class": r"[\w/]+", "range": "[+-9]+",
    "negated": "[^@]+", "code": r"a\x2fb", "suffix": r".+\.pdf",
    "segment": "[^/]+", "dotted": r"[\w.]+\.pdf", "guarded": r"(?!.*\.json)[^/]+",
    "repeated": r"(a)(b)\2",
}
for name, regex in REGEXES.items():
    register_url_convertor(name, type(name, (StringConvertor,), {"regex": regex})())
for name in [*REGEXES, "int", "float", "uuid", "str"]:
    app.get(f"/{name}/{{key:{name}}}")(by_key)
"""
    snapshot(store, routes)
    names = [line.split("/")[1] for line in marked(store)]
    assert names == ["class", "code", "month", "negated", "range", "spaceless", "suffix"]


def test_shared_parameter_is_marked_only_for_the_route_that_holds_slashes(store):
    routes = """
app.get("/many/{key:path}")(by_key)
app.get("/one/{key}")(by_key)
app.get("/item/{key:path}")(by_key)
document = app.openapi()
paths = document["paths"]
[key] = paths["/item/{key}"]["parameters"] = paths["/item/{key}"]["get"].pop("parameters")
document["components"]["parameters"] = {"Key": key}
for path in ("/many/{key}", "/one/{key}"):
    paths[path]["get"]["parameters"] = [{"$ref": "#/components/parameters/Key"}]
"""
    snapshot(store, routes)
    assert marked(store) == ["get /item/{key} path.key", "get /many/{key} path.key"]
    document = json.loads(store.read(DOCUMENT))
    assert "x-multi-segment" not in document["components"]["parameters"]["Key"]
    [own] = document["paths"]["/item/{key}"]["get"]["parameters"]
    assert own["schema"] == {"type": "string", "title": "Key"}


def test_released_version_gains_the_mark_and_the_generated_test_agrees(store):
    routes = """
def undeclared(request: Request): ...

app.get("/files/{key:path}")(by_key)
app.get("/proxy/{rest:path}")(undeclared)
"""
    snapshot(store, routes.replace(":path", ""))
    assert marked(store) == []
    assert snapshot(store, routes) == f"Wrote {DOCUMENT}.\n"
    assert marked(store) == ["get /files/{key} path.key", "get /proxy/{rest} path.rest"]
    tested = store.generate().python("-m", "pytest", "-q", "generated/store/test_snapshots.py")
    assert "1 passed" in tested.stdout


def test_mounts_and_websockets_are_named_on_each_run(store):
    assert snapshot(store, UNVERSIONED) == f"{NAMED}Wrote {DOCUMENT}.\n"
    assert snapshot(store, UNVERSIONED, "--check") == f"{NAMED}The snapshots are up to date.\n"
    started = snapshot(store, UNVERSIONED, "--new", "2")
    assert started.startswith(f"{NAMED}Wrote specs/store/v2.json.\n")
