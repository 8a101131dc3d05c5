"""python -m tests.bench [payloads] [commands]"""

import importlib
import os
import platform
import sys
import tempfile

from schemashim.output.workers import cores
from tests.support.project import Project

# Without it, the toolkit's own modules would be compiled anew for each command.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

print(f"Python {platform.python_version()}, {platform.machine()}, {cores()} cores")
for part in sys.argv[1:] or ["payloads", "commands"]:
    with tempfile.TemporaryDirectory() as folder:
        importlib.import_module(f"tests.bench.{part}").run(Project(folder))
