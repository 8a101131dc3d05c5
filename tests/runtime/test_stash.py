"""A payload survives any path through its versions, with edits on the way."""

import json
import random

import pytest

from tests.support.project import REPOSITORY, Project, obj, outcome_of

NOTES = {"type": "object", "additionalProperties": {"type": "string"}}
CONTRACT = """
stash: notes.kept
versions:
  "1": {schema: a.json}
  "2": {schema: b.json, fields: {crew: {key: name}}}
  "3": {schema: c.json}
mappings:
  - old: "1"
    new: "2"
    unfit: omit
    rules:
      - {old: name, new: title}
      - {old: wait, new: seconds, convert: {duration: {unit: seconds, text: go}}}
      - {old: flag}
      - {new: rig}
      - {new: crew.*.role}
  - {old: "2", new: "3", rules: [{old: rig}, {new: hull}]}
"""


def boat(member, **fields):
    crew = {"type": "array", "items": obj(["name"], True, name="string", **member)}
    return obj(closed=True, crew=crew, notes=NOTES, **fields)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    new = {"title": "string", "seconds": "integer"}
    schemas = {
        "a": boat({}, name="string", wait="string", flag="string"),
        "b": boat({"role": "string"}, rig="string", **new),
        "c": boat({"role": "string"}, hull="string", **new),
    }
    return Project(tmp_path_factory.mktemp("stash")).contract(CONTRACT, **schemas).sample()


def without_stash(payload):
    notes = {key: one for key, one in payload.get("notes", {}).items() if key != "kept"}
    return {k: v for k, v in payload.items() if k != "notes"} | ({"notes": notes} if notes else {})


def test_nothing_is_written_where_nothing_is_lost(sample):
    assert sample.adapt({"name": "a", "wait": "5m"}, "3", "1") == {"title": "a", "seconds": 300}


@pytest.mark.parametrize("wait", ["300s", "1.5s", "soon"])
def test_a_spelling_and_an_unfit_value_come_back(sample, wait):
    assert sample.adapt(sample.adapt({"wait": wait}, "3", "1"), "1", "3") == {"wait": wait}


def test_an_edit_wins_over_the_stashed_spelling(sample):
    edited = sample.adapt({"wait": "1.5s"}, "2", "1") | {"seconds": 60}
    assert sample.adapt(edited, "1", "2") == {"wait": "1m"}


def test_a_parent_that_was_empty_stays(sample):
    payload = {"rig": "ketch", "notes": {}}
    assert sample.adapt(sample.adapt(payload, "1", "2"), "2", "1") == payload


def test_the_stash_has_only_what_is_lost(sample):
    old = sample.adapt({"title": "x" * 1000, "rig": "ketch"}, "1", "2")
    assert len(old["notes"]["kept"]) < 100


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        "[]",
        '{"format": 2}',
        '{"format":1,"parents":0,"versions":{"2":[1]}}',
        '{"format":1,"parents":0,"versions":{},"seen":[]}',
    ],
)
def test_a_stash_that_cannot_be_read_is_rejected(sample, text):
    outcome = outcome_of(sample.adapt, {"notes": {"kept": text}}, "2", "1")
    assert outcome == "unrepresentable at notes.kept"


def test_a_stash_never_makes_the_result_invalid(sample):
    places = [[["rig"], 5], [["mast"], "tall"], [["title", "x"], 1]]
    text = json.dumps({"format": 1, "parents": 1, "versions": {"2": places}})
    assert sample.adapt({"name": "a", "notes": {"kept": text}}, "2", "1") == {"title": "a"}


def test_format_1_opens_in_a_contract_that_has_gained_a_version(sample):
    stored = (REPOSITORY / "tests/stored/stash-1.json").read_text("utf-8")
    crew = [{"name": "Ana", "role": "mate"}]
    assert sample.adapt(stored, "2", "1") == {"title": "Gull", "rig": "ketch", "crew": crew}
    assert without_stash(sample.adapt(stored, "3", "1")) == {"title": "Gull", "crew": crew}


def test_edits_in_any_version_lose_nothing(sample):
    """The test keeps the facts by itself, and each version shows some of them."""
    own = {"1": ["flag"], "2": ["rig"], "3": ["hull"]}

    def view(facts, crew, version):
        shown = {key: facts[key] for key in own[version] if key in facts}
        members = [{"name": one["name"]} if version == "1" else dict(one) for one in crew]
        return shown | {"name" if version == "1" else "title": facts["name"], "crew": members}

    for seed in range(40):
        chance = random.Random(seed)
        facts, crew, version = {"name": "a"}, [], chance.choice("123")
        payload = view(facts, crew, version)
        for step in range(10):
            key = chance.choice(["name", *own[version]])
            if key != "name" and chance.random() < 0.3:
                facts.pop(key, None)
            else:
                facts[key] = f"{key} {step}"
            if crew and chance.random() < 0.3:
                crew.pop(chance.randrange(len(crew)))
            elif chance.random() < 0.7:
                role = {} if version == "1" else {"role": f"role {step}"}
                crew.insert(chance.randint(0, len(crew)), {"name": f"member {step}"} | role)
            notes = {"notes": payload["notes"]} if "notes" in payload else {}
            source, version = version, chance.choice("123")
            if source == version:
                payload = view(facts, crew, source) | notes
                continue
            payload = sample.adapt(view(facts, crew, source) | notes, version, source)
            assert without_stash(payload) == view(facts, crew, version), (seed, step)


@pytest.fixture(scope="module")
def unkeyed(tmp_path_factory):
    def ship(**more):
        crew = {"type": "array", "items": obj(name="string", age="integer", **more)}
        return obj(crew=crew, guests=crew, notes=NOTES)

    rules = "[{new: crew.*.role}, {new: guests.*.role}]"
    project = Project(tmp_path_factory.mktemp("unkeyed"))
    return project.pair(ship(), ship(role="string"), rules, top="stash: notes.kept").sample()


def people(text):
    """`Ana:30:mate Bo:30` as a list of objects."""
    rows = (one.split(":") for one in text.split())
    return [
        {"name": name, "age": int(age)} | ({"role": role[0]} if role else {})
        for name, age, *role in rows
    ]


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("Ana:31 Bo:30 Cy:50", "Ana:31:mate Bo:30:cook Cy:50:chief"),
        ("Cy:51 Ana:31 Bo:32", "Cy:51:chief Ana:31:mate Bo:32:cook"),
        ("Ana:50 Bo:30 Cy:30", "Ana:50:mate Bo:30:cook Cy:30:chief"),
        ("Di:20 Bo:30 Cy:50", "Di:20 Bo:30:cook Cy:50:chief"),
        # An age that two have identifies neither.
        ("Di:30 Bo:30 Cy:50", "Di:30 Bo:30:cook Cy:50:chief"),
        ("Ana:30 Ana:30 Cy:50", "Ana:30:mate Ana:30 Cy:50:chief"),
    ],
)
def test_an_edit_in_a_list_without_a_key_keeps_the_hidden_data(unkeyed, edited, expected):
    old = unkeyed.adapt({"crew": people("Ana:30:mate Bo:30:cook Cy:50:chief")}, "1", "2")
    assert unkeyed.adapt(old | {"crew": people(edited)}, "2", "1") == {"crew": people(expected)}


def test_an_element_that_moves_leaves_the_others_their_hidden_data(unkeyed):
    old = unkeyed.adapt({"crew": people("Ana:30:mate Bo:40:cook")}, "1", "2")
    new = unkeyed.adapt(old | {"crew": people("Bo:40"), "guests": people("Ana:30")}, "2", "1")
    assert new == {"crew": people("Bo:40:cook"), "guests": people("Ana:30")}


def test_removing_a_field_keeps_the_rest_of_a_parent_that_the_client_never_saw(project):
    old = obj(seats="integer", sail=obj(size="integer"), notes=NOTES)
    new = obj(
        cabin=obj(seats="integer", stove="boolean"),
        sail=obj(size="integer", color="string"),
        notes=NOTES,
    )
    rules = "[{old: seats, new: cabin.seats}, {new: cabin.stove}, {new: sail.color}]"
    sample = project.pair(old, new, rules, top="stash: notes.kept").sample()
    stored = {"cabin": {"seats": 2, "stove": True}, "sail": {"size": 9, "color": "red"}}
    edited = {"notes": sample.adapt(stored, "1", "2")["notes"]}
    assert sample.adapt(edited, "2", "1") == {"cabin": {"stove": True}}


def test_dropping_a_list_that_looks_empty_keeps_what_it_hides(project):
    old, new = (
        obj(flags={"type": "array", "items": {"enum": flags}}, notes=NOTES)
        for flags in (["red"], ["red", "blue"])
    )
    sample = project.pair(old, new, "[]", "unfit: omit", top="stash: notes.kept").sample()
    seen = sample.adapt({"flags": ["blue"]}, "1", "2")
    assert seen.pop("flags") == []
    stored = sample.adapt(seen, "2", "1")
    assert without_stash(stored) == {"flags": ["blue"]}
    assert without_stash(sample.adapt(stored, "1", "2")) == {}


def test_an_edit_keeps_what_is_valid_only_with_its_hidden_data(project):
    def schema(required, **more):
        log = {"type": "array", "items": obj(required, port="string", day="integer", **more)}
        hold = obj(tons="integer", **more) | {"minProperties": len(required)}
        return obj(log=log, hold=hold, notes=NOTES, **({} if more else {"flag": "string"}))

    rules = "[{old: flag}, {new: log.*.by, missing: reject}, {new: hold.by}]"
    old, new = schema([]), schema(["by"], by="string")
    sample = project.pair(old, new, rules, "unfit: omit", top="stash: notes.kept").sample()
    stored = {"log": [{"port": "Oslo", "day": 1, "by": "Ana"}], "hold": {"tons": 2, "by": "Bo"}}
    edits = {"log": [{"port": "Oslo", "day": 2}], "hold": {}, "flag": "red"}
    edited = sample.adapt(sample.adapt(stored, "1", "2") | edits, "2", "1")
    assert without_stash(edited) == {
        "log": [{"port": "Oslo", "day": 2, "by": "Ana"}],
        "hold": {"by": "Bo"},
    }
    assert without_stash(sample.adapt(edited, "1", "2")) == edits


@pytest.fixture(scope="module", params=["unfit: omit", ""])
def two_sided(request, tmp_path_factory):
    """Each version has a field of a list's elements that the other lacks."""

    def schema(required, **more):
        log = {"type": "array", "items": obj(required, port="string", day="integer", **more)}
        return obj(log=log, notes=NOTES)

    rules = "[{old: log.*.wind}, {new: log.*.by, missing: reject}]"
    old, new = schema([], wind="string"), schema(["by"], by="string")
    project = Project(tmp_path_factory.mktemp("two_sided"))
    return project.pair(old, new, rules, request.param, top="stash: notes.kept").sample()


def test_format_1_opens_with_what_the_client_saw(two_sided):
    stored = (REPOSITORY / "tests/stored/stash-1-seen.json").read_text("utf-8")
    log = [{"port": "Oslo", "day": 2, "wind": "calm"}]
    assert without_stash(two_sided.adapt(stored, "1", "2")) == {"log": log}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda log: log, [("Oslo", 1, "calm"), ("Bergen", 2, "gale")]),
        (lambda log: [log[1], log[0] | {"day": 3}], [("Bergen", 2, "gale"), ("Oslo", 3, "calm")]),
        (lambda log: log[1:], [("Bergen", 2, "gale")]),
        (lambda log: [], []),
    ],
    ids=["none", "edited and moved", "one removed", "all removed"],
)
def test_an_element_keeps_what_each_version_hides_from_the_other(two_sided, edit, expected):
    log = [{"port": "Oslo", "day": 1, "by": "Ana"}, {"port": "Bergen", "day": 2, "by": "Bo"}]
    first = two_sided.adapt({"log": log}, "1", "2")
    first["log"][0]["wind"], first["log"][1]["wind"] = "calm", "gale"
    second = two_sided.adapt(first, "2", "1")
    assert second["log"] == log
    third = two_sided.adapt(second | {"log": edit(log)}, "1", "2")
    assert [(one["port"], one["day"], one.get("wind")) for one in third["log"]] == expected
    assert two_sided.adapt(third, "2", "1")["log"] == edit(log)


def test_an_unfit_element_leaves_the_others_their_hidden_data(project):
    def schema(required, **more):
        log = {"type": "array", "items": obj(required, port="string", **more)}
        return obj(log=log, notes=NOTES)

    old, new = schema([], by={"type": "string", "minLength": 1}), schema(["by"], by="string")
    sample = project.pair(old, new, "[]", "unfit: omit", top="stash: notes.kept").sample()
    payload = sample.adapt({"log": [{"port": "Oslo", "by": ""}]}, "1", "2")
    for port in ("Bergen", "Bodø"):
        payload["log"].insert(0, {"port": port})
        stored = sample.adapt(payload, "2", "1")
        assert stored["log"] == [{"port": "Oslo", "by": ""}]
        payload = sample.adapt(stored, "1", "2")
    assert payload["log"] == [{"port": "Bodø"}, {"port": "Bergen"}, {"port": "Oslo"}]


def test_a_required_field_comes_back_from_the_stash(project):
    old, new = obj(notes=NOTES), obj(["id"], id="string", notes=NOTES)
    sample = project.pair(
        old, new, "[{new: id, missing: reject}]", top="stash: notes.kept"
    ).sample()
    edited = sample.adapt({"id": "7"}, "1", "2")
    edited["notes"]["port"] = "Oslo"
    assert sample.adapt(edited, "2", "1") == {"id": "7", "notes": {"port": "Oslo"}}
    assert outcome_of(sample.adapt, {}, "2", "1") == "unrepresentable at id"


@pytest.mark.parametrize(
    ("stash", "rules", "words"),
    [
        ("size", "[]", "has no optional text at size"),
        ("notes.*", "[]", "cannot be a stash"),
        ("notes.kept", "[{old: notes, new: more}, {old: more, new: notes}]", "place of the stash"),
    ],
)
def test_a_place_that_cannot_hold_it_is_refused(project, stash, rules, words):
    schema = obj(size="integer", notes=NOTES, more=NOTES)
    refusals = project.pair(schema, schema, rules, top=f"stash: {stash}").refusals()
    assert any(words in one["message"] for one in refusals)


def test_each_record_of_an_archive_gets_its_stash(sample):
    (there,) = sample.CONTRACT.convert_all({"flag": "red"}, "1", "3", {})
    assert sample.adapt(there, "1", "3") == {"flag": "red"}
