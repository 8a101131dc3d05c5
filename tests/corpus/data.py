"""The real schemas. They are not part of this repository."""

import json
import re
from itertools import pairwise

from tests.support.project import REPOSITORY

DATA = REPOSITORY.parent / "shared" / "data"
SPECS = REPOSITORY / "tests" / "corpus" / "specs"


def read(path):
    return json.loads((DATA / path).read_bytes())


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
