"""The Node programs in tests/node."""

import shutil

import pytest

from tests.support.project import REPOSITORY

FOLDER = REPOSITORY / "tests" / "node"

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (FOLDER / "node_modules").is_dir()),
    reason="needs Node, and `npm install --prefix tests/node`",
)
