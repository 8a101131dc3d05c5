"""A built model is one that pydantic could have made, and shares nothing that it should not."""

import copy
import json
import pickle
import random
from decimal import Decimal

import pydantic
import pytest

from generated import ABSENT
from tests.support.project import Project, obj

SEEDS = range(60)
ATTRIBUTES = {
    "Point": {"x": "x", "y": "y"},
    "Odd": {"from": "from__", "from_": "from_", "_id": "field_id"},
    "SampleV1": {key: key for key in ("count", "size", "points", "odd", "named", "either", "next")},
}
"""For each class, the attribute of each key."""


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    point, odd = ({"$ref": f"#/$defs/{name}"} for name in ("Point", "Odd"))
    points = {"type": "array", "items": {"anyOf": [point, {"type": "null"}]}}
    schema = obj(
        ["count"],
        count="integer",
        size="number",
        points=points,
        odd=odd,
        named={"type": "object", "additionalProperties": points},
        either={"anyOf": [point, odd, {"type": "integer"}]},
        next={"$ref": "#"},
    )
    schema["$defs"] = {
        "Point": obj(["x"], x="integer", y="integer"),
        "Odd": obj(**{"from": point, "from_": "integer", "_id": "string"}),
    }
    project = Project(tmp_path_factory.mktemp("builder"))
    return project.contract("versions: {'1': {schema: a.json}}", a=schema).sample()


class Drawing:
    """Draws payloads, each beside the view that its model should have."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def same(self, value):
        return value, repr(value)

    def integer(self):
        number = self.rng.choice([0, 7, -3, 10**23])
        spellings = [number, Decimal(number), 1e23 if number == 10**23 else float(number)]
        return self.rng.choice(spellings), repr(number)

    def object(self, name, required, **draws):
        keys = [key for key in draws if key in required or self.rng.random() < 0.6]
        undeclared = [key for key in ("other", "field_id") if self.rng.random() < 0.2]
        pairs = {key: draws[key]() for key in keys} | dict.fromkeys(undeclared, self.same(2.0))
        order = list(pairs)
        if self.rng.random() < 0.5:
            self.rng.shuffle(order)
        attributes = ATTRIBUTES[name]
        values = [(attributes[key], pairs[key][1] if key in keys else "ABSENT") for key in draws]
        extra = [(key, "2.0") for key in order if key in undeclared]
        present = {attributes[key] for key in keys} | set(undeclared)
        return {key: pairs[key][0] for key in order}, (name, values, extra, present)

    def point(self):
        return self.object("Point", ["x"], x=self.integer, y=self.integer)

    def points(self):
        count = self.rng.randrange(3)
        pairs = [self.point() if self.rng.random() < 0.8 else self.same(None) for _ in range(count)]
        return self.rng.choice([list, tuple])(one for one, _ in pairs), [view for _, view in pairs]

    def odd(self):
        draws = {"from": self.point, "from_": self.integer, "_id": lambda: self.same("a")}
        return self.object("Odd", [], **draws)

    def named(self):
        data, view = self.points()
        return {"a": data}, {"a": view}

    def root(self, depth=0):
        draws = {
            "count": self.integer,
            "size": lambda: self.rng.choice([(1, "1"), (1.0, "1.0"), (Decimal("0.5"), "0.5")]),
            "points": self.points,
            "odd": self.odd,
            "named": self.named,
            "either": lambda: self.rng.choice([self.point, self.odd, self.integer])(),
            "next": lambda: self.root(depth + 1),
        }
        return self.object("SampleV1", ["count"], **draws)


def view_of(value):
    if isinstance(value, pydantic.BaseModel):
        values = [(name, view_of(one)) for name, one in vars(value).items()]
        extra = [(key, view_of(one)) for key, one in value.model_extra.items()]
        return type(value).__name__, values, extra, value.model_fields_set
    if type(value) is list:
        return [*map(view_of, value)]
    if type(value) is dict:
        return {key: view_of(one) for key, one in value.items()}
    return repr(value)


def containers(value):
    """The `id` of each list and dict, with those that hold a model's state."""
    if isinstance(value, pydantic.BaseModel):
        return containers(vars(value)) | containers(value.model_extra)
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return {id(value)}.union(*map(containers, members))
    return set().union(*map(containers, value)) if isinstance(value, tuple) else set()


def as_text(data):
    return json.dumps(data, default=lambda number: int(number) if number != 0.5 else 0.5)


def test_model_has_the_fields_in_their_order_and_knows_which_are_set(sample):
    for seed in SEEDS:
        data, view = Drawing(seed).root()
        text = as_text(data)
        assert view_of(sample.parse_v1(data)) == view
        assert view_of(sample.parse_v1(text)) == view
        assert view_of(sample.parse(text, "1")) == view
        assert view_of(sample.SampleV1(**data)) == view
        assert view_of(sample.SampleV1.model_validate_json(text)) == view


def test_callers_data_is_neither_edited_nor_shared(sample):
    for seed in SEEDS:
        data = json.loads(as_text(Drawing(seed).root()[0]))
        before = repr(data)
        for parsed in (sample.parse_v1(data), sample.parse(data, "1"), sample.SampleV1(**data)):
            assert repr(data) == before
            assert containers(parsed).isdisjoint(containers(data))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))]
)
def test_model_is_copied_whole_before_anything_has_read_it(sample, duplicate):
    for seed in SEEDS[:15]:
        data, view = Drawing(seed).root()
        copied = duplicate(sample.parse_v1(as_text(data)))
        assert view_of(copied) == view
        assert copied == sample.parse_v1(data)


@pytest.mark.parametrize("options", [{}, {"exclude_unset": True}, {"exclude_unset": False}])
def test_dump_gives_the_payload_back(sample, options):
    for seed in SEEDS[:15]:
        text = as_text(Drawing(seed).root()[0])
        dumped = sample.parse_v1(text).model_dump_json(**options)
        assert json.loads(dumped, parse_float=Decimal) == json.loads(text, parse_float=Decimal)


def test_update_of_a_copy_leaves_the_other_models_alone(sample):
    first, second = sample.parse_v1('{"count": 1, "points": [{"x": 1}, {"x": 2}]}').points
    updated = first.model_copy(update={"y": 3, "z": 4})
    assert updated.model_dump() == {"x": 1, "y": 3, "z": 4}
    assert updated.model_fields_set == {"x", "y", "z"}
    for point in (first, second):
        assert (point.y, point.model_extra, point.model_fields_set) == (ABSENT, {}, {"x"})


def test_deepest_payload_of_unions_and_lists_parses(project):
    tree = {"$ref": "#/$defs/Tree"}
    either = {"anyOf": [tree, obj(["leaf"], leaf="integer")]}
    definitions = {"Tree": obj(["a"], a=either, b={"type": "array", "items": either})}
    schema = either | {"$defs": definitions}
    sample = project.contract("versions: {'1': {schema: a.json}}", a=schema).sample()
    leaf = '{"leaf":1}'
    for text in ('{"a":' * 198 + leaf + "}" * 198, f'{{"a":{leaf},"b":[' * 99 + leaf + "]}" * 99):
        assert type(sample.parse_v1(text).root).__name__ == "Tree"
