import sys

import pytest
from hypothesis import settings

from tests.support.project import Project

# Bytecode looks fresh after an edit that keeps a file's size, in the same second.
sys.dont_write_bytecode = True

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="Rewrite the golden adapters.")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def quote_project(project):
    return project.copy_example("quote")


@pytest.fixture(scope="session", autouse=True)
def draws_that_ignore_earlier_tests():
    """Hypothesis would draw constants from each module that an earlier test has imported.

    It would also parse them all, and there are hundreds of generated packages.
    """
    finder = "hypothesis.internal.conjecture.providers.is_local_module_file"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(finder, lambda path: False)
        yield


@pytest.fixture(scope="session", autouse=True)
def one_cache_for_mypy(tmp_path_factory):
    """Most of a first run goes to the libraries, which are the same in each project."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MYPY_CACHE_DIR", str(tmp_path_factory.mktemp("mypy")))
        yield
