"""The libraries that a generated package needs."""

import os
import re
import sys
from contextlib import suppress

OLDEST = {"jiter": (0, 21), "jsonschema-rs": (0, 68), "pydantic": (2, 14)}
_INSTALLED = re.compile(r"(?m)^(jiter|jsonschema_rs|pydantic)-(\d+)\.(\d+)\S*\.dist-info$")


def require_libraries() -> None:
    """Raise if a library is too old. This avoids `importlib.metadata`, which is slow to import."""
    found: dict[str, tuple[int, int]] = {}
    for folder in reversed(sys.path):
        with suppress(OSError):
            listed = _INSTALLED.findall("\n".join(os.listdir(folder or ".")))
            found |= sorted((name.replace("_", "-"), (int(a), int(b))) for name, a, b in listed)
    for name, version in found.items():
        if version < OLDEST[name]:
            needed, installed = ("{}.{}".format(*pair) for pair in (OLDEST[name], version))
            lack = f"needs {name} {needed} or later, and {installed} is installed"
            raise ImportError(f"this package {lack}; see its requirements.txt")
