"""The contract in tests/corpus/stac, against pystac's own migration of items."""

import copy
import shutil
from datetime import datetime
from functools import cache
from pathlib import Path

import jsonschema
import pytest
import referencing
from pystac.serialization import identify_stac_object, migrate_to_latest

from tests.corpus.data import DATA, read
from tests.support.project import Project, exactly, outcome_of

pytestmark = pytest.mark.xdist_group("stac")

SCHEMAS = DATA / "stac/schemas"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("stac"))
    # References resolve only among the files under the specs.
    shutil.copytree(SCHEMAS, project.root / "specs/data")
    shutil.copytree(Path(__file__).with_name("stac"), project.root / "specs/item")
    return project.generate()


@pytest.fixture(scope="module")
def contract(built):
    return built.package().item


@cache
def validator(version):
    folder = SCHEMAS / f"v{version}"
    bases = [
        (folder, ""),
        (folder, f"https://schemas.stacspec.org/v{version}/item-spec/json-schema/"),
        (SCHEMAS / "geojson", "https://geojson.org/schema/"),
    ]
    files = [(base + path.name, read(path)) for where, base in bases for path in where.iterdir()]
    registry = referencing.Registry().with_contents(files)
    formats = jsonschema.FormatChecker(())
    formats.checks("date-time", ValueError)(
        lambda value: not isinstance(value, str) or datetime.fromisoformat(value)
    )
    schema = read(folder / "item.json")
    return jsonschema.Draft7Validator(schema, registry=registry, format_checker=formats)


def by_pystac(item):
    return migrate_to_latest(copy.deepcopy(item), identify_stac_object(item))


@pytest.mark.parametrize("tool", [["pytest", "-q"], ["mypy", "--strict"]], ids=" ".join)
def test_generated_package_passes(built, tool):
    done = built.python("-m", *tool, "generated")
    assert done.status == 0, done.said


@pytest.mark.parametrize("path", sorted(DATA.glob("stac/items/*/*")), ids=lambda path: path.name)
def test_item_equals_what_pystac_gives_if_that_is_valid(contract, path):
    item = read(path)
    ours, theirs = outcome_of(contract.adapt, path.read_bytes(), to="1.1"), by_pystac(item)
    if validator("1.1.0").is_valid(theirs):
        assert exactly(ours) == exactly(theirs)
    elif validator(item["stac_version"]).is_valid(item):
        assert ours.startswith("unrepresentable")
    else:
        assert ours.startswith("contract_mismatch")


@pytest.mark.parametrize(
    ("properties", "asset"),
    [
        ({"eo:bands": [{"name": "red"}, {"name": "blue"}]}, {"eo:bands": [1]}),
        ({"checksum:multihash": "90e4"}, {"checksum:multihash": "90e5"}),
        ({"label:task": ["a"], "label:method": ["b"], "label:property": ["c"]}, {}),
        ({"proj:epsg": 4326}, {"proj:epsg": 32635}),
        ({"license": "proprietary"}, {}),
        ({"license": "other"}, {}),
    ],
)
def test_change_that_no_example_shows_equals_what_pystac_gives(contract, properties, asset):
    item = read("stac/items/v0.9.0/sentinel1.json")
    item["stac_extensions"] += ["commons", "eo", "label", "projection"]
    item["properties"] |= properties
    item["assets"]["extra"] = {"href": "https://example.com/extra.tif", **asset}
    assert exactly(contract.adapt(item, to="1.1")) == exactly(by_pystac(item))


def test_item_without_a_geometry_is_converted(contract):
    item = read("stac/items/v1.0.0/simple-item.json") | {"geometry": None}
    del item["bbox"]
    assert contract.adapt(item, to="1.1") == item | {"stac_version": "1.1.0"}
