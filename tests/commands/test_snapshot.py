import codecs
import json

import pytest

CONTRACT = "specs/shop/contract.yaml"
FIRST = "specs/shop/2025-01-15.json"
APP = """
from fastapi import FastAPI
from pydantic import BaseModel

from generated.shop.versions import ALL

class Order(BaseModel):
    id: str
    total: int

app = FastAPI(version="0.1.0")
print("Starting.")

@app.get("/orders/{id}")
def order(id: str) -> Order: ...
"""
MODEL = """
from pydantic import BaseModel, computed_field

class Event(BaseModel):
    name: str

    @computed_field
    def size(self) -> int: ...
"""


@pytest.fixture
def shop(project):
    project.write("web.py", APP)
    project.write(
        CONTRACT,
        """\
        api: {header: Shop-Version}
        versions:  # Oldest first.
          2025-01-15: {openapi: 2025-01-15.json, code: "web:app"}  # The launch.
        """,
    )
    return project


@pytest.fixture
def events(project):
    project.write("models.py", MODEL)
    return project.contract('versions:\n  "1": {schema: v1.schema.json, code: "models:Event"}\n')


def succeeds(project, *arguments):
    done = project.run("snapshot", *arguments)
    assert done.status == 0, done.said
    return done.stdout


def test_first_run_needs_neither_the_document_nor_the_package(shop):
    assert shop.run("snapshot", "--check").stdout.startswith(f"stale: {FIRST}\n")
    assert succeeds(shop) == f"Wrote {FIRST}.\n"
    document = json.loads(shop.read(FIRST))
    assert document["info"]["version"] == "2025-01-15"
    assert list(document["components"]["schemas"]["Order"]["properties"]) == ["id", "total"]
    shop.generate()
    assert succeeds(shop, "--check") == "The snapshots are up to date.\n"


def test_generated_test_fails_until_the_package_follows_the_code(shop):
    def tested():
        return shop.python("-m", "pytest", "-q", "generated/shop/test_snapshots.py")

    succeeds(shop)
    shop.generate()
    shop.edit("web.py", "total: int", "total: int\n    note: str")
    assert "web:app has changed. Run `schemashim snapshot`" in tested().stdout
    checked = shop.run("snapshot", "--check")
    assert checked.status == 1
    assert "components.schemas.Order.properties.note is new" in checked.stdout
    succeeds(shop)
    assert (
        "1 passed"
        in shop.generate().python("-m", "pytest", "-qk", "up_to_date", "generated").stdout
    )


def test_breaking_change_is_refused_until_amended(shop):
    succeeds(shop)
    before = shop.read(FIRST)
    shop.edit("web.py", "total: int", "total: str")
    done = shop.run("snapshot")
    assert done.status == 1
    assert "Order.total" in done.stderr
    assert "schemashim snapshot shop --new VERSION" in done.stderr
    assert shop.read(FIRST) == before
    succeeds(shop, "--amend")
    assert shop.read(FIRST) != before


def test_new_version_keeps_the_last_and_takes_its_code(shop):
    succeeds(shop)
    shop.generate()
    before = shop.read(FIRST)
    shop.edit("web.py", "total: int", "total_minor: int")
    shop.edit(
        "web.py", "generated.shop.versions import ALL", "generated.shop.v2025_09_01 import models"
    )
    succeeds(shop, "--new", "2025-09-01")
    assert shop.read(FIRST) == before
    assert "total_minor" in shop.read("specs/shop/2025-09-01.json")
    assert shop.read(CONTRACT).startswith(
        "api: {header: Shop-Version}\n"
        "versions:  # Oldest first.\n"
        "  2025-01-15: {openapi: 2025-01-15.json}  # The launch.\n"
        '  2025-09-01: {openapi: 2025-09-01.json, code: "web:app"}\n'
    )
    assert "Order.total_minor" in shop.read(CONTRACT)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '  "1":\n    code: models:Event\n    schema: v1.schema.json\n',
            (
                '  "1":\n    schema: v1.schema.json\n'
                '  "2":\n    schema: v2.schema.json\n    code: "models:Event"\n'
            ),
        ),
        (
            '  "1":\n      schema: v1.schema.json\n      code: models:Event  # Ours.\n',
            (
                '  "1":\n      schema: v1.schema.json\n      # Ours.\n'
                '  "2":\n      schema: v2.schema.json\n      code: "models:Event"\n'
            ),
        ),
        (
            '  1: {code: "models:Event", schema: v1.schema.json}\n',
            '  1: {schema: v1.schema.json}\n  "2": {schema: v2.schema.json, code: "models:Event"}\n',
        ),
    ],
)
def test_new_version_is_laid_out_like_the_last(events, before, after):
    def saved(text):
        return codecs.BOM_UTF8 + f"versions:\n{text}".replace("\n", "\r\n").encode()

    path = events.write("specs/sample/contract.yaml", saved(before))
    succeeds(events)
    succeeds(events, "--new", "2")
    assert path.read_bytes().startswith(saved(after))


def test_new_version_follows_a_rule_with_a_number(events):
    succeeds(events)
    succeeds(events, "--new", "2")
    rule = "    rules:\n      - {field: size, convert: {scale: 10}}\n"
    contract = events.read("specs/sample/contract.yaml") + rule
    events.write("specs/sample/contract.yaml", contract.encode())
    succeeds(events, "--new", "3")
    assert rule in events.read("specs/sample/contract.yaml")


def test_failed_new_version_leaves_nothing(events):
    succeeds(events)
    events.edit("specs/sample/contract.yaml", "versions:", "default_version: nine\nversions:")
    before = events.snapshot("specs")
    assert "version nine is not declared" in events.run("snapshot", "--new", "2").stderr
    assert events.snapshot("specs") == before


@pytest.mark.parametrize(("role", "keys"), [("response", ["name", "size"]), ("request", ["name"])])
def test_model_is_described_as_it_travels(events, role, keys):
    events.edit("specs/sample/contract.yaml", "versions:", f"role: {role}\nversions:")
    succeeds(events, "sample")
    assert list(json.loads(events.read("specs/sample/v1.schema.json"))["properties"]) == keys


def test_application_is_found_inside_middleware_and_factories(shop):
    shop.edit(CONTRACT, "web:app", "web:make()")
    shop.write(
        "web.py",
        f"{APP}\nfrom generated.shop.http import VersionMiddleware, caller_version\n"
        "from fastapi import Depends\n"
        "from starlette.middleware.gzip import GZipMiddleware\n"
        "app.api_route('/ping', methods=['GET', 'PUT', 'POST'], dependencies=[Depends(caller_version)])(lambda: 1)\n"
        "def make(): return GZipMiddleware(VersionMiddleware(app, source='later'))\n",
    )
    succeeds(shop)
    assert "parameters" not in json.loads(shop.read(FIRST))["paths"]["/ping"]["get"]
    succeeds(shop, "--check")


def test_package_inside_the_application_may_be_missing_or_broken(shop):
    shop.write("pyproject.toml", '[tool.schemashim]\nout = "store/shims"\n')
    shop.write("store/__init__.py", "")
    imports = "from . import shims\nclass Ours(shims.shop.Any): ...\nlast: str | shims.Payload"
    shop.write("store/web.py", APP.replace("from generated.shop.versions import ALL", imports))
    shop.edit(CONTRACT, "web:app", "store.web:app")
    assert succeeds(shop) == f"Wrote {FIRST}.\n"
    shop.generate().write("store/shims/shop/routes.py", "<<<<<<< ours")
    succeeds(shop, "--check")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import nowhere", "ModuleNotFoundError: No module named 'nowhere'\n    web.py:1: import"),
        ("import generated.shop\n{}['URL']", "KeyError: 'URL'\n    web.py:2: {}['URL']"),
        ("def (", "SyntaxError: invalid syntax (web.py, line 1)"),
        ("raise SystemExit('No key.')", "SystemExit: No key."),
        ("import os; os._exit(3)", "Python ended with status 3."),
        ("", "module 'web' has no attribute 'app'"),
        ("app = 1", "an API needs a FastAPI application"),
    ],
)
def test_failure_to_import_is_told_with_its_place(shop, source, said):
    shop.write("web.py", source)
    done = shop.run("snapshot")
    assert done.status == 1
    assert done.stderr.startswith(f"{CONTRACT}:3:48: web:app gives no document: ")
    assert said in done.stderr
    assert "schemashim" not in done.stderr
    assert not (shop.root / FIRST).exists()


@pytest.mark.parametrize(
    ("edit", "arguments", "said"),
    [
        (("web:app", "web.py"), [], "expected module:name"),
        (("2025-01-15.json", "../../web.json"), [], "a .json file of its own"),
        (("2025-01-15.json", "contract.yaml"), [], "a .json file of its own"),
        ((', code: "web:app"', ""), ["shop"], "No version of shop names its code."),
        (("", ""), ["--new", "2"], "Run this without --new first."),
        (("", ""), ["--new", "2", "--check"], "Give only one of"),
    ],
)
def test_wrong_use_is_refused(shop, edit, arguments, said):
    shop.edit(CONTRACT, *edit)
    done = shop.run("snapshot", *arguments)
    assert done.status
    assert said in done.stderr


def test_project_without_code_has_nothing_to_do(quote_project):
    assert succeeds(quote_project) == "No version names its `code`.\n"
