"""The size of the output for real schemas."""

import shutil
from itertools import pairwise

import pytest

from tests.corpus.data import DATA
from tests.support.project import Project

pytestmark = pytest.mark.skipif(not DATA.exists(), reason="needs the shared data")


def lines(root, names):
    """Of all files in each language, where every version is CycloneDX 1.6."""
    project = Project(root)
    shutil.copytree(DATA / "cyclonedx/schemas", root / "specs/bom")
    versions = {name: {"schema": "bom-1.6.schema.json"} for name in names}
    mappings = [{"old": old, "new": new} for old, new in pairwise(names)]
    project.write("specs/bom/contract.yaml", {"versions": versions, "mappings": mappings})
    done = project.run("generate", "--typescript", "web")
    assert done.status == 0, done.said
    return [b"".join(project.snapshot(one).values()).count(b"\n") for one in ("generated", "web")]


def test_unchanged_version_of_cyclonedx_adds_under_100_lines(tmp_path):
    two, three = (lines(tmp_path / names, names) for names in ("12", "123"))
    added = [more - less for less, more in zip(two, three, strict=True)]
    print(f"An unchanged version adds {added[0]} lines in Python and {added[1]} in TypeScript.")
    assert all(0 < count < 100 for count in added)
