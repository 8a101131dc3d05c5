"""An old client cannot tell its own release from the next one behind the middleware."""

from importlib import import_module
from textwrap import indent

import pytest

from tests.releases import on_drf, on_fastapi, on_flask
from tests.releases.comparing import Deployment, differences, reports
from tests.releases.drawing import HABITS, draw, valid
from tests.support.project import Project

pytestmark = pytest.mark.xdist_group("releases")

SERVICES = {"fastapi": on_fastapi, "drf": on_drf, "flask": on_flask}

# Each service ignores a key that it does not know, which is what `drop` says.
CONTRACT = """\
api: {}
versions:
  "1": {openapi: one.json}
  "2": {openapi: two.json}
mappings:
  - old: "1"
    new: "2"
    unknown_keys: drop
    rules:"""


@pytest.fixture(scope="module", params=SERVICES)
def service(request):
    return SERVICES[request.param]


@pytest.fixture(scope="module")
def older(service):
    return Deployment(service, 1)


@pytest.fixture(scope="module")
def newer(service, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("releases"))
    contract = CONTRACT + indent(service.RULES, " " * 6)
    package = project.contract(contract, one=service.document(1), two=service.document(2)).sample()
    module = "http" if service.INTERFACE == "asgi" else "wsgi"
    return Deployment(service, 2, import_module(f"{package.__name__}.{module}").VersionMiddleware)


@pytest.mark.parametrize("habit", HABITS)
def test_an_old_client_notices_nothing(service, older, newer, habit):
    requests = draw(service.OPERATIONS, habit)
    assert requests
    found = reports(requests, older, newer)
    assert not found, "\n\n".join(found)


@pytest.mark.slow
def test_a_release_does_not_differ_from_itself(service, older):
    requests = [request for habit in HABITS for request in draw(service.OPERATIONS, habit)]
    found = reports(requests, older, Deployment(service, 1))
    assert not found, "\n\n".join(found)


def test_the_valid_requests_succeed(service, older):
    for request in draw(service.OPERATIONS, valid):
        assert older.send(request).status in (200, 201, 204), request


def test_the_newer_release_differs_without_the_middleware(service, older):
    bare = Deployment(service, 2)
    noticed = [
        differences(request, older.send(request), bare.send(request))
        for request in draw(service.OPERATIONS, valid)
    ]
    assert ["body"] in noticed
    assert ["status", "body", "store"] in noticed
