"""Schema histories that other people wrote, taken in with `draft`."""

import json
import re
import shutil

from schemashim.core.values import same
from tests.corpus.data import DATA, adjacent_pairs, histories


def test_every_schema_gets_a_parser_and_the_sample_events_parse(project):
    for family, top in (("eiffel", "version_field: meta.version"), ("iglu", "dialect: draft-04")):
        for name, files in histories(family).items():
            versions = {file.stem: {"schema": str(file)} for file in files}
            project.contract(f"{top}\nversions: {json.dumps(versions)}", name)
    package = project.generate().package()

    events = [
        json.loads(path.read_bytes()) for path in sorted((DATA / "eiffel/events").rglob("*.json"))
    ]
    for event in events:
        assert same(
            getattr(package, event["meta"]["type"]).parse(event).model_dump(mode="json"), event
        )
    print(f"{len(events)} events parse")
    assert events
    for tool in (["pytest", "-q", "-n2"], ["ruff", "check"], ["mypy", "--strict"]):
        done = project.python("-m", *tool, "generated")
        assert done.status == 0, done.said[-5000:]


def test_most_adjacent_pairs_need_no_edit_and_the_rest_are_refused_exactly(project):
    pairs = adjacent_pairs("eiffel", "iglu")
    for name, dialect, old, new in pairs:
        done = project.run("draft", name, old, new, *(["--dialect", dialect] if dialect else []))
        assert done.status == 0, done.said

    refusals = project.refusals()
    for found in refusals:
        assert found["code"] in ("unmapped_field", "type_mismatch"), found
        assert re.search(r"add the rule: - \{.+\}", found["mend"]), found
    refused = {found["file"].split("/")[1] for found in refusals}
    for name in refused:
        shutil.rmtree(project.root / "specs" / name)

    project.generate()
    for tool in (["pytest", "-q", "-n2"], ["ruff", "check"], ["mypy", "--strict"]):
        done = project.python("-m", *tool, "generated")
        assert done.status == 0, done.said[-5000:]
    print(f"{len(pairs) - len(refused)} of {len(pairs)} pairs generate with no edit")
    assert len(pairs) == 180
    assert len(refused) <= 0.3 * len(pairs)
