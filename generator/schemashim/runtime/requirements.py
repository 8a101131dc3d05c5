"""The libraries that a generated package needs."""

import os
import re
import sys
from contextlib import suppress

OLDEST = {"jiter": (0, 20, 1), "jsonschema-rs": (0, 60, 1), "pydantic": (2, 12, 0)}
_INSTALLED = re.compile(r"(?m)^(jiter|jsonschema_rs|pydantic)-(\d+)\.(\d+)\.(\d+)\S*\.dist-info$")


def require_libraries() -> None:
    """Raise if a library is too old. This avoids `importlib.metadata`, which is slow to import."""
    found: dict[str, tuple[int, ...]] = {}
    for folder in reversed(sys.path):
        with suppress(OSError):
            listed = _INSTALLED.findall("\n".join(os.listdir(folder or ".")))
            found |= sorted(
                (name.replace("_", "-"), tuple(map(int, parts))) for name, *parts in listed
            )
    for name, version in found.items():
        if version < OLDEST[name]:
            needed, installed = (".".join(map(str, one)) for one in (OLDEST[name], version))
            lack = f"needs {name} {needed} or later, and {installed} is installed"
            raise ImportError(f"this package {lack}; see its requirements.txt")
