"""The contracts in tests/corpus/formats, each of which stands for a hand-written converter."""

import json

import jsonschema
import nbformat
import pytest
import referencing

from tests.corpus.data import DATA, FORMATS, read, with_formats
from tests.support.project import Project, exactly, outcome_of

pytestmark = pytest.mark.xdist_group("formats")

BOM_VERSIONS = ("1.4", "1.5", "1.6")
MCP_TYPES = {"mcp_tool": "Tool", "mcp_result": "CallToolResult"}


def files(pattern):
    return pytest.mark.parametrize("path", sorted(DATA.glob(pattern)), ids=lambda path: path.name)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return with_formats(Project(tmp_path_factory.mktemp("formats"))).generate()


@pytest.fixture(scope="module")
def package(built):
    return built.package()


@pytest.mark.parametrize(
    "tool", [["pytest", "-q"], ["mypy", "--strict"], ["ruff", "check"]], ids=" ".join
)
def test_generated_package_passes(built, tool):
    done = built.python("-m", *tool, "generated")
    assert done.status == 0, done.said


def test_only_notebooks_have_hooks_and_few():
    [hooks] = FORMATS.glob("*/hooks.py")
    assert hooks.parent.name == "notebook"
    assert len([line for line in hooks.read_text().splitlines() if line]) <= 20


def as_saved(notebook):
    """What nbformat would write of it, less the cells' ids and the way that lines are split."""

    def joined(members):
        lines = {key for key in members if key in ("png", "image/png")}
        return {k: "".join(v) if k in lines else v for k, v in members.items() if k != "id"}

    text = nbformat.writes(nbformat.reads(json.dumps(notebook), nbformat.NO_CONVERT))
    return json.loads(text, object_hook=joined)


@files("nbformat/notebooks/*.ipynb")
@pytest.mark.filterwarnings("ignore")
def test_notebook_equals_what_nbformat_converts(package, path):
    theirs = nbformat.reads(path.read_text(), nbformat.NO_CONVERT)
    major, to = (4, "4.5") if theirs.nbformat == 3 else (3, "3")
    ours = package.notebook.adapt(path.read_bytes(), to=to)
    nbformat.validate(ours)
    assert as_saved(ours) == as_saved(nbformat.convert(theirs, major))
    assert ours["metadata"].get("kernelspec") == read(path)["metadata"].get("kernelspec")


@pytest.fixture(scope="module")
def bom_validators():
    schemas = [read(path) for path in (DATA / "cyclonedx/schemas").iterdir()]
    registry = referencing.Registry().with_contents((one["$id"], one) for one in schemas)
    # Only this format tells two branches of a signature's algorithm apart.
    formats = jsonschema.FormatChecker(())
    formats.checks("uri")(lambda value: not isinstance(value, str) or ":" in value)
    return {
        version: jsonschema.Draft7Validator(
            read(f"cyclonedx/schemas/bom-{version}.schema.json"),
            registry=registry,
            format_checker=formats,
        )
        for version in BOM_VERSIONS
    }


@files("cyclonedx/1.*/valid-*.json")
def test_valid_bom_reaches_every_version(package, bom_validators, path):
    original = read(path)
    for version in BOM_VERSIONS:
        result = package.bom.adapt(path.read_bytes(), to=version)
        bom_validators[version].validate(result)
        assert result["specVersion"] == version
        marker = f"http://cyclonedx.org/schema/bom-{version}.schema.json"
        assert result.get("$schema") == (marker if "$schema" in original else None)
        if version >= path.parent.name:
            assert exactly(package.bom.adapt(result, to=path.parent.name)) == exactly(original)


@files("cyclonedx/1.*/invalid-*.json")
def test_invalid_bom_is_rejected(package, path):
    outcome = outcome_of(package.bom.adapt, path.read_bytes(), to="1.6", source=path.parent.name)
    assert outcome.startswith("contract_mismatch")


@files("mcp/examples-*/*/*.json")
def test_mcp_example_reaches_the_oldest_version(package, path):
    [name] = (name for name, kind in MCP_TYPES.items() if kind == path.parent.name)
    example = read(path)
    result = getattr(package, name).adapt(example, to="2024-11-05", source="2026-07-28")
    jsonschema.validate(
        result, read("mcp/2024-11-05.json") | {"$ref": f"#/definitions/{path.parent.name}"}
    )
    kept = "inputSchema" if name == "mcp_tool" else "content"
    assert result[kept] == example[kept]


@files("cluster-api/samples/*.v1beta1.json")
def test_health_check_becomes_its_twin_and_is_restored(package, path):
    contract = package.health_check
    old, new = read(path), read(str(path).replace("v1beta1", "v1beta2"))
    assert exactly(contract.adapt(old, to="v1beta2")) == exactly(new)
    assert exactly(contract.restore(new, old, "v1beta2", "v1beta1")) == exactly(old)
    view = contract.adapt(new, to="v1beta1")
    assert exactly(contract.restore(view, new, "v1beta1", "v1beta2")) == exactly(new)
