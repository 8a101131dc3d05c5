"""The payloads that the generated tests run on."""

from tests.support.project import obj

DRAW = """
import json, sys
from schemashim.testing.sampler import Sampler
print(json.dumps([*Sampler(json.load(sys.stdin)).samples(40)]))
"""


def test_draws_depend_on_no_imported_module_and_no_variable(project):
    # No ordinary word has this form, so hypothesis is asked.
    schema = obj(["code"], code={"type": "string", "pattern": "^#[a-z]+-[a-z]+$", "minLength": 20})
    text = project.write("schema.json", schema).read_text()
    project.write("words.py", f"WORDS = {[letter * n for letter in 'abc' for n in (1, 2, 3)]}")
    alone = project.python("-c", DRAW, stdin=text, env={"PYTHONHASHSEED": "1"})
    beside = project.python(
        "-c", f"import words{DRAW}", stdin=text, env={"PYTHONHASHSEED": "2", "CI": "true"}
    )
    assert len({one["code"] for one in alone.json}) > 10
    assert alone.json == beside.json
