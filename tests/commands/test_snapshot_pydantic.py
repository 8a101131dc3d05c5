"""Whatever pydantic emits passes the snapshot of its own schema."""

import json
import sys
from pathlib import Path
from types import ModuleType

import pytest

from tests.support.project import Project, outcome_of

SOURCE = Path(__file__).with_name("pydantic_models.txt").read_text("utf-8")
sys.modules["pydantic_models"] = models = ModuleType("pydantic_models")
exec(SOURCE, vars(models))  # noqa: S102 - The same text is the project's module.


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("pydantic"))
    project.write("models.py", SOURCE.encode())
    project.contract('versions: {"1": {schema: 1.json, code: "models:Everything"}}', "payload")
    project.contract('versions: {"1": {openapi: 1.json, code: "models:app"}}', "service")
    done = project.run("snapshot")
    assert done.status == 0, done.said
    return project.generate().package()


@pytest.mark.parametrize("name", models.FIELDS)
def test_emitted_value_passes(package, name):
    for value in models.FIELDS[name][1]:
        text = models.Everything(**{f"has_{name}": {"value": value}}).model_dump_json(by_alias=True)
        assert package.payload.check_v1(text) == json.loads(text)
        assert package.service.check(text, "1", type="Everything-Output") == json.loads(text)
        package.payload.parse_v1(text)
        package.service.parse(text, "1", type="Everything-Output")


def test_null_for_a_float_that_is_not_finite_stays_rejected(package):
    model = models.Everything(has_step={"value": 0.3})
    model.has_step.value = float("nan")
    text = model.model_dump_json()
    assert outcome_of(package.payload.check_v1, text) == "contract_mismatch at has_step.value"
