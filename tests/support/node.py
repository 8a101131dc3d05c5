"""The Node programs and libraries in tests/node."""

import shutil

import pytest

from tests.support.project import REPOSITORY

FOLDER = REPOSITORY / "tests" / "node"

_IS_MISSING = not (shutil.which("node") and (FOLDER / "node_modules" / "ata-validator").is_dir())
_REASON = "needs Node, and `npm install --prefix tests/node`"

needs_node = pytest.mark.skipif(_IS_MISSING, reason=_REASON)


def link_node_modules(project):
    """As if `npm install` had been run there."""
    if _IS_MISSING:
        pytest.skip(_REASON)
    if not (project.root / "node_modules").exists():
        (project.root / "node_modules").symlink_to(FOLDER / "node_modules")
