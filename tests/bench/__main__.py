"""python -m tests.bench [payloads] [commands]"""

import importlib
import platform
import sys
import tempfile

from schemashim.workers import cores
from tests.support.project import Project

print(f"Python {platform.python_version()}, {platform.machine()}, {cores()} cores")
for part in sys.argv[1:] or ["payloads", "commands"]:
    with tempfile.TemporaryDirectory() as folder:
        importlib.import_module(f"tests.bench.{part}").run(Project(folder))
