"""Each command on inputs that grow in one respect."""

import json

from tests.bench.commands import timed
from tests.bench.inputs import public_data
from tests.bench.timing import header, row, shown
from tests.support import growing
from tests.support.project import Project

SIZES = {"wide": 300, "doubling": 26, "forking": 10, "circle": 100, "branches": 40, "versions": 20}


def seconds(project, history):
    return [
        timed(project, *arguments, status=status, rounds=1)
        for arguments, status in growing.commands(project, history).values()
    ]


def run(project):
    names = (f"`{name}`" for name in growing.commands(project, []))
    header("Growth", "what grows", *names)
    for title, history in growing.FAMILIES.items():
        usual = SIZES[history.__name__]
        for size in (usual, usual * 10):
            times = seconds(Project(project.root / f"{history.__name__}{size}"), history(size))
            row(f"{size:,} {title}", *map(shown, times))
