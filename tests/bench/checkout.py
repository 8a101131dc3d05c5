"""Adyen's Checkout API in five versions, beside datamodel-code-generator's models of it."""

import difflib
import json
import shutil

from tests.bench.commands import timed
from tests.bench.inputs import public_data
from tests.bench.timing import child_seconds, header, row, versus
from tests.support.project import Project

PEER = "datamodel-code-generator"
FIRST_REQUEST = """
import asyncio, sys
from generated.checkout.http import VersionMiddleware

request, response = (text.encode() for text in sys.argv[1:])
json = [(b"content-type", b"application/json")]
sent = []

async def app(scope, receive, send):
    await receive()
    await send({"type": "http.response.start", "status": 200, "headers": json})
    await send({"type": "http.response.body", "body": response})

async def receive():
    return {"type": "http.request", "body": request}

async def send(message):
    sent.append(message)

scope = {"type": "http", "method": "POST", "path": "/v68/payments", "query_string": b"",
         "headers": [*json, (b"schema-version", b"68")]}
asyncio.run(VersionMiddleware(app)(scope, receive, send))
assert sent[0]["status"] == 200 and (b"schema-version", b"68") in sent[0]["headers"], sent
"""


def python_seconds(project, *arguments, rounds):
    def action():
        done = project.python(*arguments)
        assert done.status == 0, done.said

    return child_seconds(action, rounds=rounds)


def models_seconds(project, file):
    options = ["--input-file-type", "openapi", "--output-model-type", "pydantic_v2.BaseModel"]
    options += [
        "--formatters",
        "ruff-format",
        "--input",
        file,
        "--output",
        f"models_{file.stem[-2:]}.py",
    ]
    return python_seconds(project, "-m", "datamodel_code_generator", *options, rounds=1)


def example(file, name):
    return json.dumps(json.loads(file.read_bytes())["components"]["examples"][name]["value"])


def python_lines(project, pattern):
    return {path: path.read_bytes().splitlines() for path in project.root.glob(pattern)}


def with_one_more_field(original, component):
    """The lines of Python that are added or removed."""
    project = Project(original.root / "edits" / component)
    for folder in ("specs", "generated"):
        shutil.copytree(original.root / folder, project.root / folder)
    before = python_lines(project, "generated/**/*.py")
    [file] = project.root.glob("specs/checkout/*v72.json")
    document = json.loads(file.read_bytes())
    document["components"]["schemas"][component]["properties"]["note"] = {"type": "string"}
    project.write(file, json.dumps(document).encode())
    assert project.run("draft", "checkout", "--accept").status == 0
    project.generate()
    diffs = (
        difflib.diff_bytes(difflib.unified_diff, before.get(path, []), lines, n=0)
        for path, lines in python_lines(project, "generated/**/*.py").items()
    )
    return sum(line[:1] in b"+-" for diff in diffs for line in [*diff][2:])


def run(project):
    files = sorted(public_data().glob("adyen/CheckoutService-*.json"))
    files = [project.write(file.name, file.read_bytes()) for file in files]
    header("Adyen Checkout, v68 to v72")
    drafting = timed(project, "draft", "checkout", *files, "--accept", rounds=1)
    ours = timed(project, "generate", rounds=1)
    theirs = [models_seconds(project, file) for file in files]
    versus("`generate` from nothing", f"{PEER}, five documents", ours, sum(theirs))
    versus("`draft --accept` of all five", f"{PEER}, one document", drafting, theirs[-1])
    diffing = timed(project, "diff", *files[-2:], status=1, rounds=1)
    versus("`diff` of v71 and v72", f"{PEER}, one document", diffing, theirs[-1])
    request = example(files[0], "post-payments-card-direct")
    response = example(files[-1], "post-payments-card-direct-200")
    versus(
        "import, and a first payment from v68",
        "importing the models of one version",
        python_seconds(project, "-c", FIRST_REQUEST, request, response, rounds=5),
        python_seconds(project, "-c", "import models_72", rounds=5),
    )
    lines = [
        sum(map(len, python_lines(project, pattern).values()))
        for pattern in ("generated/**/*.py", "models_*.py")
    ]
    ratio = f"{lines[1] / lines[0]:.2f}x"
    row("lines of Python", f"{PEER}, five documents", *(f"{count:,}" for count in lines), ratio)
    header("One more optional field in v72", "component", "lines of Python added or removed")
    for component in ("FraudResult", "Address", "Amount"):
        row(f"`{component}`", f"{with_one_more_field(project, component):,}")
