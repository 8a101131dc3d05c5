"""How `generate` writes the TypeScript package. None of this needs Node."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.support.project import COMMAND, obj

WEB = ("generate", "--typescript", "web")
HOOKED = "[{field: code, convert: {up: to_upper, down: to_lower}}]"
HOOKS = """
open("ran", "w")

def to_upper(code): return code.upper()
def to_lower(code): return code.lower()
"""


@pytest.fixture
def hooked(project):
    schema = obj(code="string")
    project.pair(schema, schema, HOOKED).write("specs/sample/hooks.py", HOOKS)
    return project


def test_setting_keeps_the_package_fresh(quote_project):
    project = quote_project
    project.write("pyproject.toml", '[tool.schemashim]\ntypescript = "web"')
    project.generate().write("web/notes.txt", "mine")
    assert project.run("generate").stdout == "generated is up to date.\nweb is up to date.\n"
    project.edit("web/quote/v1.ts", "price_minor", "price")
    done = project.run("generate", "--check")
    assert (done.status, done.stdout) == (1, "stale: web/quote/v1.ts\nRun `schemashim generate`.\n")
    (project.root / "specs/quote").rename(project.root / "specs/offer")
    assert "price_minor" in project.generate().read("web/offer/v1.ts")
    assert not (project.root / "web/quote").exists()
    assert project.read("web/notes.txt") == "mine"


@pytest.mark.slow
def test_same_bytes_in_another_process_and_from_the_cache(project):
    project.copy_example("user").copy_example("shop")
    assert project.spawn(*COMMAND, *WEB, env={"PYTHONHASHSEED": "1", "PATH": ""}).status == 0
    assert project.run(*WEB, "--check").status == 0
    for entry in (project.root / ".schemashim_cache").glob("*.json"):
        entry.unlink()
    assert project.spawn(*COMMAND, *WEB, "--check", env={"PYTHONHASHSEED": "2"}).status == 0


def test_nothing_of_it_is_loaded_or_written_where_it_is_off(quote_project):
    done = quote_project.spawn(sys.executable, "-X", "importtime", *COMMAND[1:], "generate")
    assert "backends.python" in done.stderr
    assert "typescript" not in done.stderr
    assert not [name for name in quote_project.snapshot() if "vectors" in name]


def test_other_commands_take_the_package_for_fresh(quote_project):
    assert quote_project.run(*WEB).status == 0
    done = quote_project.run("matrix")
    assert (done.status, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("folder", "status", "message"),
    [
        ("web", 1, "web/package.json was not written by schemashim"),
        ("generated/web", 2, "overlap"),
        ("specs/quote", 2, "overlap"),
        (".", 2, "overlap"),
        ("web/package.json", 1, "cannot be written"),
    ],
)
def test_users_files_are_left_alone(quote_project, folder, status, message):
    quote_project.write("web/package.json", {"name": "mine"})
    before = quote_project.snapshot()
    done = quote_project.run("generate", "--typescript", folder)
    assert (done.status, quote_project.snapshot()) == (status, before)
    assert message in done.said


def test_failure_in_one_package_undoes_the_other(quote_project, monkeypatch):
    assert quote_project.run(*WEB).status == 0
    quote_project.edit("specs/quote/contract.yaml", "999999999999", "99999")
    before, replace = quote_project.snapshot(), os.replace

    def failing(source, target):
        if Path(source).name == "schemas.ts":
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)
    assert "No space left on device" in quote_project.run(*WEB).said
    assert quote_project.snapshot() == before


@pytest.mark.parametrize(
    "source",
    [
        None,
        "export function toUpper() {}\nfunction toLower() {}",
        "export function toUpper() {}\n// export function toLower() {}",
        "export const toUpper = () => `\nexport function toLower() {}`",
        "export function toUpper() {}\nexport async function toLower() {}",
        "export function toUpper() {}\nexport const toLower = async () => 1",
    ],
)
def test_missing_hook_is_refused(hooked, source):
    if source:
        hooked.write("specs/sample/hooks.ts", source)
    done = hooked.run(*WEB)
    assert done.status == 1
    assert "contract.yaml:8:1: invalid_spec: the hook to_lower has no TypeScript" in done.said
    assert ("to_upper" in done.said) == (source is None)
    assert not (hooked.root / "generated").exists()


def test_hooks_are_copied_and_never_run(hooked):
    source = (
        "\ufeffconst f = (s) => s.replace(/[`']/, '');\r\nexport { f as to_upper, f as toLower };"
    )
    hooked.write("specs/sample/hooks.ts", source.encode())
    assert hooked.run(*WEB).status == 0
    assert ", '');\nexport { f as to_upper" in hooked.read("web/sample/hooks.ts")
    assert not (hooked.root / "ran").exists()
    vectors = json.loads(hooked.read("web/sample/vectors.json"))
    assert not [one for one in vectors if "to" in one and "code" in one["given"]]


def test_vectors_have_the_rules_and_the_controls(quote_project):
    assert quote_project.run(*WEB).status == 0
    vectors = {one["name"]: one for one in json.loads(quote_project.read("web/quote/vectors.json"))}
    renamed = vectors["price_minor becomes amount_minor, from 1 to 2"]
    assert renamed["expected"]["amount_minor"] == renamed["given"]["price_minor"]
    assert "price_minor" not in vectors["control 1 missing price_minor"]["given"]
