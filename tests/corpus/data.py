"""The real schemas. They are not part of this repository."""

import json
import re
import shutil
from itertools import pairwise

from tests.support.project import REPOSITORY

DATA = REPOSITORY.parent / "shared" / "data"
SPECS = REPOSITORY / "tests" / "corpus" / "specs"
FORMATS = REPOSITORY / "tests" / "corpus" / "formats"


def read(path):
    return json.loads((DATA / path).read_bytes())


def with_formats(project):
    """With the contracts of FORMATS, and their schemas under the specs, where references resolve."""
    shutil.copytree(FORMATS, project.root / "specs")
    samples = shutil.ignore_patterns("1.*", "examples-*", "notebooks", "samples")
    for name in ("cluster-api", "cyclonedx", "mcp", "nbformat"):
        shutil.copytree(DATA / name, project.root / "specs/data" / name, ignore=samples)
    return project


def _in_order(paths):
    return sorted(paths, key=lambda path: [int(n) for n in re.findall(r"\d+", path.stem)])


def histories(family):
    """The files of each schema of `eiffel`, `iglu` or `gbfs`, oldest first, by name."""
    root = DATA / family / "schemas"
    if family == "gbfs":
        names = sorted({path.stem for path in root.glob("*/*.json")})
        return {name: sorted(root.glob(f"*/{name}.json")) for name in names}
    folders = sorted({path.parent for path in root.rglob("*.json")})
    return {
        re.sub(r"\W", "_", folder.relative_to(root).as_posix()): _in_order(folder.glob("*.json"))
        for folder in folders
    }


def adjacent_pairs(*families):
    """The name, dialect and two files of each pair of neighbouring versions."""
    return [
        (f"{name}_{index}", "draft-04" if family == "iglu" else None, old, new)
        for family in families
        for name, files in histories(family).items()
        for index, (old, new) in enumerate(pairwise(files))
    ]
