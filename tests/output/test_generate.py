"""What `generate` writes, and what it leaves alone."""

import shutil
from pathlib import Path

import pytest

from tests.support.project import COMMAND, REPOSITORY, Project, obj


@pytest.mark.slow
def test_same_bytes_under_any_hash_seed_folder_and_locale(tmp_path):
    packages = []
    for folder, env in [
        (
            "a",
            {"PYTHONHASHSEED": "1", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        ),
        ("other place/b", {"PYTHONHASHSEED": "2", "LC_ALL": "C.UTF-8", "TZ": "Asia/Tokyo"}),
    ]:
        project = Project(tmp_path / folder)
        shutil.copytree(REPOSITORY / "tests/golden", project.root / "specs")
        done = (
            project.copy_example("user").copy_example("quote").spawn(*COMMAND, "generate", env=env)
        )
        assert done.status == 0, done.said
        packages.append(project.snapshot("generated"))
    assert packages[0] == packages[1]


def test_check_shows_what_is_stale_and_writes_nothing(quote_project):
    assert quote_project.generate().run("generate", "--check").status == 0
    quote_project.edit(
        "specs/quote/v2.schema.json", '"minLength": 1', '"minLength": 1, "title": "SKU"'
    )
    before = quote_project.snapshot()
    done = quote_project.run("generate", "--check", "--output", "json")
    assert (done.status, done.json["stale"]) == (1, ["generated/quote/schemas.py"])
    assert quote_project.snapshot() == before


def test_edit_by_hand_is_stale_and_is_undone(quote_project):
    clean = quote_project.generate().snapshot()
    quote_project.edit(
        "generated/quote/adapters/v2_to_v1.py", '"schema_version": 1', '"schema_version": 9'
    )
    assert quote_project.run("generate", "--check").status == 1
    assert quote_project.generate().snapshot() == clean


def test_refusal_leaves_the_output_as_it_was(quote_project):
    before = quote_project.generate().snapshot("generated")
    quote_project.edit("specs/quote/contract.yaml", "convert: digits", "")
    assert quote_project.run("generate").status == 1
    assert quote_project.snapshot("generated") == before


@pytest.mark.parametrize(
    "interruption", [KeyboardInterrupt(), OSError(28, "No space left on device")]
)
@pytest.mark.parametrize("after", [0, 5, 20])
def test_interrupted_run_leaves_the_output_as_it_was(
    quote_project, monkeypatch, interruption, after
):
    before = quote_project.generate().snapshot("generated")
    (quote_project.root / "specs/quote").rename(quote_project.root / "specs/offer")
    replace, calls = Path.replace, iter(range(1000))

    def failing(path, target):
        if next(calls) == after:
            raise interruption
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    assert quote_project.run("generate").status != 0
    assert quote_project.snapshot("generated") == before
    assert not (quote_project.root / "generated/offer").exists()


def test_only_its_own_files_are_removed(quote_project):
    quote_project.copy_example("user").generate().write("generated/user/notes.txt", "mine")
    shutil.rmtree(quote_project.root / "specs/user")
    assert list(quote_project.generate().snapshot("generated/user")) == ["generated/user/notes.txt"]
    assert not (quote_project.root / "generated/_runtime/integrations").exists()


def test_a_file_of_the_users_is_never_overwritten(quote_project):
    quote_project.write("generated/quote/versions.py", "mine")
    done = quote_project.run("generate")
    assert done.status == 1
    assert "versions.py was not written by schemashim" in done.stderr
    assert quote_project.snapshot("generated") == {"generated/quote/versions.py": b"mine"}


def test_manifest_cannot_lead_outside_the_package(quote_project):
    outside = quote_project.write("outside.txt", "mine")
    manifest = quote_project.generate().read("generated/.schemashim-files")
    quote_project.write("generated/.schemashim-files", f"{manifest}../outside.txt\n{outside}\n")
    quote_project.generate()
    assert outside.read_text() == "mine"


def test_incremental_run_gives_the_bytes_of_a_full_one(project):
    project.write("specs/shared.json", obj(a="string"))
    for name in ("one", "two"):
        project.contract("versions: {'1': {schema: a.json}}", name, a={"$ref": "../shared.json"})
    project.generate().write("specs/shared.json", obj(b="string"))
    project.write("specs/two/hooks.py", "UNUSED = 1\n")
    incremental = project.generate().snapshot("generated")
    for folder in ("generated", ".schemashim_cache"):
        shutil.rmtree(project.root / folder)
    assert project.generate().snapshot("generated") == incremental


def test_code_grows_in_step_with_the_versions(project):
    for count in (5, 10, 20):
        versions = "".join(f"  '{n}': {{schema: a.json}}\n" for n in range(count))
        mappings = "".join(f"  - {{old: '{n}', new: '{n + 1}'}}\n" for n in range(count - 1))
        project.contract(
            f"version_field: v\nversions:\n{versions}mappings:\n{mappings}",
            f"c{count:02}",
            a=obj(v="string"),
        )
    project.generate()
    small, middle, large = (
        sum(map(len, project.snapshot(f"generated/c{n:02}").values())) for n in (5, 10, 20)
    )
    assert large - middle < 2.1 * (middle - small)


def test_folders_come_from_pyproject(project):
    project.write(
        "pyproject.toml", '[tool.schemashim]\nspecs = "contracts"\nout = "src/app/shims"\n'
    )
    assert [project.run(command).status for command in ("init", "generate", "matrix")] == [0, 0, 0]
    assert (project.root / "src/app/shims/order/versions.py").exists()


def test_sessions_of_init_follow_the_settings(project):
    project.run("init")
    project.write("pyproject.toml", "[tool.schemashim]\nout = 'shims'")
    done = project.python("-m", "nox", "-s", "generate", "lint")
    assert done.status == 0, done.said
    assert (project.root / "shims/order").is_dir()


def test_adapter_that_can_convert_nothing_says_so(project):
    sample = project.pair(obj(), obj(["n"], n="integer"), "[{new: n, missing: reject}]").sample()
    assert "Rejects every payload" in sample.v1_to_v2.__doc__
    assert "Rejects every payload" not in sample.v2_to_v1.__doc__
    with pytest.raises(TypeError, match="no parameter sorce"):
        sample.adapt({"n": 1}, to="1", sorce="2")


def test_init_overwrites_nothing(project):
    project.write("noxfile.py", "mine")
    assert "Left noxfile.py as it is." in project.run("init").stdout
    assert project.read("noxfile.py") == "mine"


@pytest.mark.parametrize(
    "arguments",
    [
        ["generate", "--out", "not-a-name"],
        ["generate", "--out", "."],
        ["generate", "--specs", "gone"],
        ["retire", "qoute", "1"],
        ["report", "specs/quote/contract.yaml"],
        ["nonsense"],
    ],
)
def test_wrong_call_exits_with_2(quote_project, arguments):
    assert quote_project.run(*arguments).status == 2


def test_version(project):
    assert project.run("--version").stdout == "schemashim 0.2.0\n"


def test_help_cuts_no_summary_short(project):
    commands = project.spawn(*COMMAND, "--help", env={"COLUMNS": "80"}).stdout.split("Commands:")[1]
    assert "..." not in commands


def test_help_imports_no_heavy_library(project):
    done = project.python("-X", "importtime", "-m", "schemashim", "--help")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "generate" in done.stdout
    assert imported.isdisjoint(
        {"pydantic", "pydantic_core", "libcst", "jsonschema_rs", "jinja2", "ruamel", "rich"}
    )
