import pytest
from hypothesis import settings

from tests.support.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def quote_project(project):
    return project.copy_example("quote")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="Rewrite the golden adapters.")


settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
