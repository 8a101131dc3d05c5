"""Schema histories that other people wrote, taken in with `draft`."""

import json

from schemashim.runtime.values import same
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
    passes(project, ["pytest", "-q", "-pxdist", "-n2"], ["ruff", "check"], ["mypy", "--strict"])


def passes(project, *tools):
    for tool in tools:
        done = project.python("-m", *tool, "generated")
        assert done.status == 0, done.said[-5000:]


def test_most_adjacent_pairs_need_no_decision_and_all_generate_with_accept(project):
    pairs = adjacent_pairs("eiffel", "iglu")
    certain = 0
    for name, dialect, old, new in pairs:
        options = ["--accept", "--output", "json", *(["--dialect", dialect] if dialect else [])]
        done = project.run("draft", name, old, new, *options)
        assert done.status == 0, done.said
        certain += not done.json["guessed"]

    passes(
        project.generate(),
        ["pytest", "-q", "-pxdist", "-n2"],
        ["ruff", "check"],
        ["mypy", "--strict"],
    )
    print(f"{certain} of {len(pairs)} pairs generate with no edit")
    assert len(pairs) == 180
    assert certain >= 0.7 * len(pairs)
