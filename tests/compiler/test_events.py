"""Events that become several, or none."""

import json
import random

import pytest

from tests.support.node import link_node_modules, needs_node
from tests.support.project import obj, outcome_of

REJECTED = "unrepresentable at the top"
SPLIT = '{union: "#", old: Registered, new: [Created, Moved], convert: {up: split}}'
OMIT = '{union: "#", old: Pinged, unfit: omit}'
HOOKS = """
def split(event):
    created = {"type": "Created", "name": event["name"]}
    return [created, *({"type": "Moved", "town": town} for town in event["towns"])]

def back(event):
    return [{"type": "Registered", "name": event.get("name", ""), "towns": []}]
"""
TS_HOOKS = """
export function split(event: any) {
  const moves = event.towns.map((town: string) => ({ type: "Moved", town }));
  return [{ type: "Created", name: event.name }, ...moves];
}
"""


def event(tag, **fields):
    return obj(["type", *fields], type={"const": tag}, **fields)


def union(*branches):
    return {"oneOf": list(branches)}


REGISTERED = event(
    "Registered", name="string", towns={"type": "array", "items": {"type": "string"}}
)
CREATED, MOVED, PAID = event("Created", name="string"), event("Moved", town="string"), event("Paid")
OLD, NEW = union(REGISTERED, event("Pinged"), PAID), union(CREATED, MOVED, PAID)
ADA = {"type": "Registered", "name": "Ada", "towns": ["Oslo"]}


def pair(project, rules=f"{SPLIT}, {OMIT}", mapping="direction: up", hooks=HOOKS, old=OLD, new=NEW):
    project.pair(old, new, f"[{rules}]", mapping).write("specs/sample/hooks.py", hooks)
    return project


def chain(project):
    """Version 3 renames a field of one part, and omits the other."""
    text = f"""
    versions: {{"1": {{schema: a.json}}, "2": {{schema: b.json}}, "3": {{schema: c.json}}}}
    mappings:
      - {{old: "1", new: "2", direction: up, rules: [{SPLIT}, {OMIT}]}}
      - old: "2"
        new: "3"
        direction: up
        rules: [{{union: "#", old: Created, unfit: omit}}, {{old: town, new: city}}]
    """
    project.contract(text, a=OLD, b=NEW, c=union(event("Moved", city="string"), PAID))
    project.write("specs/sample/hooks.py", HOOKS)
    return project


def generated_tests(project):
    return project.python("-m", "pytest", "-q", "generated")


def test_each_part_goes_through_the_later_mappings(project):
    sample, draw = chain(project).sample(), random.Random(24)
    for _ in range(50):
        towns = draw.choices(["Oslo", "Lund", "Riga"], k=draw.randrange(4))
        given = ADA | {"towns": towns}
        moves = [{"type": "Moved", "city": town} for town in towns]
        assert sample.adapt_all(given, "3", "1") == moves
        assert sample.adapt_all(json.dumps(given), "3", "1") == moves
        only = moves[0] if len(towns) == 1 else REJECTED
        assert outcome_of(sample.adapt, given, "3", "1") == only
    assert sample.adapt_all({"type": "Pinged"}, "3", "1") == []
    assert sample.adapt_all(ADA, "1", "1") == [ADA]


def test_the_other_functions_give_one_payload(project):
    sample = pair(project).sample()
    for given in (ADA, {"type": "Pinged"}):
        assert outcome_of(sample.v1_to_v2, given) == REJECTED
        assert outcome_of(sample.adapt_json, given, "2", "1") == REJECTED
    assert sample.v1_to_v2(ADA | {"towns": []}) == {"type": "Created", "name": "Ada"}
    assert sample.v1_to_v2.__doc__.startswith("Lossy, may reject.")


@pytest.mark.parametrize(
    "result",
    ["None", '{"type": "Moved", "town": ""}', '[{"type": "Moved"}]', '[{"type": "Paid"}]', "[1]"],
)
def test_a_wrong_result_is_rejected(project, result):
    sample = pair(project, hooks=f"def split(event):\n    return {result}\n").sample()
    assert outcome_of(sample.adapt_all, ADA, "2", "1") == REJECTED


def test_the_generated_tests_find_a_hook_whose_results_are_invalid(project):
    pair(project, hooks='def split(event):\n    return [{"type": "Moved"}]\n').generate()
    assert "could be split" in generated_tests(project).said


def test_a_hook_for_the_way_down(project):
    rules = f"{SPLIT.replace('split', 'split, down: back')}, {OMIT}"
    sample = pair(project, rules, mapping="").sample()
    created, alone = {"type": "Created", "name": "Ada"}, ADA | {"towns": []}
    assert sample.adapt_all(created, "1", "2") == [alone]
    assert outcome_of(sample.restore, created | {"name": "Bo"}, ADA, "2", "1") == REJECTED
    assert sample.restore(created | {"name": "Bo"}, alone, "2", "1") == alone | {"name": "Bo"}
    assert (done := generated_tests(project)).status == 0, done.said


def test_the_way_down_needs_no_hook_for_branches_that_are_accounted_for(project):
    rules = f'{SPLIT}, {{union: "#", new: Created, unfit: omit}}'
    sample = pair(project, rules, mapping="", old=union(REGISTERED, MOVED, PAID)).sample()
    moved = {"type": "Moved", "town": "Oslo"}
    assert sample.adapt_all(moved, "1", "2") == sample.adapt_all(moved, "2", "1") == [moved]
    assert sample.adapt_all({"type": "Created", "name": "Ada"}, "1", "2") == []
    assert (done := generated_tests(project)).status == 0, done.said


def test_an_event_within_an_event_is_not_split(project):
    batch = event("Batch", events={"type": "array", "items": {"$ref": "#"}})
    old, new = (union(*one["oneOf"], batch) for one in (OLD, NEW))
    sample = pair(project, old=old, new=new).sample()
    assert len(sample.adapt_all(ADA, "2", "1")) == 2
    nested = {"type": "Batch", "events": [ADA]}
    assert outcome_of(sample.adapt_all, nested, "2", "1") == "unrepresentable at events.0"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mapping": ""}, "there is no hook for going down"),
        ({"hooks": "def split(a, b): ..."}, "cannot take 1 argument"),
        ({"rules": SPLIT.replace("{up: split}", "text")}, "only a hook"),
        ({"rules": SPLIT.replace("new: [Created, Moved], ", "")}, "both sides"),
        ({"rules": SPLIT.replace("#", "e"), "old": obj(e=OLD), "new": obj(e=NEW)}, "whole payload"),
    ],
)
def test_refusals(project, change, message):
    assert any(message in one["message"] for one in pair(project, **change).refusals())


def marked(project):
    def with_marker(events, number):
        meta = obj(["version"], version={"const": number})
        return union(
            *(
                obj([*one["required"], "meta"], **one["properties"], meta=meta)
                for one in events["oneOf"]
            )
        )

    old, new = with_marker(OLD, 1), with_marker(NEW, 2)
    project.pair(old, new, f"[{SPLIT}, {OMIT}]", "direction: up", "version_field: meta.version")
    project.write("specs/sample/hooks.py", HOOKS)
    return project


def test_each_result_gets_the_marker(project):
    results = marked(project).sample().adapt_all(ADA | {"meta": {"version": 1}}, "2")
    assert [one["meta"] for one in results] == [{"version": 2}, {"version": 2}]


@needs_node
def test_each_result_gets_the_marker_in_typescript(project):
    marked(project).write("specs/sample/hooks.ts", TS_HOOKS)
    assert (done := project.run("generate", "--typescript", "web")).status == 0, done.said
    link_node_modules(project)
    program = f"""
    import {{ adaptAll }} from "./web/sample/index.js";
    const results = adaptAll({json.dumps(ADA | {"meta": {"version": 1}})}, {{ to: "2" }});
    console.log(JSON.stringify(results.map((one) => one.meta)));
    """
    done = project.spawn("node", "--import", "tsx", project.write("main.mts", program))
    assert done.stdout.strip() == '[{"version":2},{"version":2}]', done.said


@needs_node
def test_typescript(project):
    chain(project).write("specs/sample/hooks.ts", TS_HOOKS)
    assert (done := project.run("generate", "--typescript", "web")).status == 0, done.said
    link_node_modules(project)
    program = """
    import { adapt, adaptAll } from "./web/sample/index.js";
    const options = { source: "1", to: "3" };
    for (const towns of [[], ["Oslo"], ["Oslo", "Lund"]]) {
      const event = { type: "Registered", name: "Ada", towns };
      let one;
      try { one = adapt(event, options); } catch (error: any) { one = error.code; }
      console.log(JSON.stringify([adaptAll(event, options), one]));
    }
    console.log(JSON.stringify(adaptAll({ type: "Pinged" }, options)));
    """
    done = project.spawn("node", "--import", "tsx", project.write("main.mts", program))
    oslo, lund = ({"type": "Moved", "city": city} for city in ("Oslo", "Lund"))
    expected = [[[], "unrepresentable"], [[oslo], oslo], [[oslo, lund], "unrepresentable"], []]
    assert [*map(json.loads, done.stdout.splitlines())] == expected, done.said
    assert (done := project.spawn("node_modules/.bin/tsc", "--noEmit", "-p", "web")).status == 0, (
        done.said
    )
