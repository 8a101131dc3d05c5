"""python -m tests.bench [PART ...]"""

import argparse
import importlib
import os
import platform
import tempfile

from schemashim.output.workers import cores
from tests.support.project import Project

PARTS = (
    "adapters",
    "text",
    "chains",
    "alone",
    "api",
    "commands",
    "scale",
    "stripe",
    "checkout",
    "github",
)

parser = argparse.ArgumentParser(prog="python -m tests.bench")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
parts = parser.parse_args().parts or PARTS
if unknown := [part for part in parts if part not in PARTS]:
    parser.error(f"{unknown[0]} is none of {', '.join(PARTS)}")

# Without it, the toolkit's own modules would be compiled anew for each command.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

print(f"Python {platform.python_version()}, {platform.machine()}, {cores()} cores")
for part in parts:
    with tempfile.TemporaryDirectory() as folder:
        importlib.import_module(f"tests.bench.{part}").run(Project(folder))
