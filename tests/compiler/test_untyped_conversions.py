"""Converters on keys that no schema declares, and tables that carry what they do not list."""

import pytest

from tests.support.node import needs_node
from tests.support.project import Project, exactly, obj, outcome_of
from tests.support.typescript import ODD_VALUES, Bilingual, Call

UP, DOWN = {"source": "1", "to": "2"}, {"source": "2", "to": "1"}
CONVERTERS = {
    "digits": ("digits", 15, "15"),
    "decimal": ("{decimal: 2}", 1500, "15.00"),
    "scale": ("{scale: 100}", 19.99, 1999),
    "epoch": ("{epoch: seconds}", 1700000000, "2023-11-14T22:13:20Z"),
    "duration": ("{duration: {unit: seconds, text: go}}", 300, "5m"),
    "text": ('{text: "EPSG:{}"}', 4326, "EPSG:4326"),
    "join": ('{join: ","}', ["a", "b"], "a,b"),
    "entries": ("{entries: {key: id, value: n}}", {"a": 1}, [{"id": "a", "n": 1}]),
    "wrap": ("{wrap: {key: text, with: {lang: en}}}", "A", [{"text": "A", "lang": "en"}]),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    rules = ", ".join(
        f"{{old: {name}, new: new_{name}, undeclared: true, convert: {converter}}}"
        for name, (converter, _, _) in CONVERTERS.items()
    )
    return Project(tmp_path_factory.mktemp("untyped")).pair(obj(), obj(), f"[{rules}]").generate()


@pytest.mark.parametrize("name", CONVERTERS)
def test_undeclared_key_is_converted_if_it_has_the_usual_type(built, name):
    sample = built.package().sample
    _, old, new = CONVERTERS[name]
    assert exactly(sample.v1_to_v2({name: old})) == exactly({f"new_{name}": new})
    assert exactly(sample.v2_to_v1({f"new_{name}": new})) == exactly({name: old})
    assert sample.v1_to_v2({name: None}) == {f"new_{name}": None}
    assert outcome_of(sample.v2_to_v1, {f"new_{name}": True}) == f"unrepresentable at new_{name}"


@pytest.mark.slow
@pytest.mark.parametrize("tool", [["pytest", "-q"], ["mypy", "--strict"]], ids=" ".join)
def test_generated_package_passes(built, tool):
    done = built.python("-m", *tool, "generated")
    assert done.status == 0, done.said


def test_declared_side_tells_which_way_the_converter_runs(tmp_path):
    rules = "[{old: price, new: cents, undeclared: true, convert: {decimal: 2}}]"
    sample = Project(tmp_path).pair(obj(price="string"), obj(), rules).sample()
    assert sample.v1_to_v2({"price": "15.00"}) == {"cents": 1500}
    assert outcome_of(sample.v2_to_v1, {"cents": "1500"}) == "unrepresentable at cents"


@pytest.mark.parametrize(
    ("lossy", "outcome"), [("true", {"licence": "other"}), ("false", "unrepresentable at licence")]
)
def test_only_a_lossy_table_carries_the_new_spelling(tmp_path, lossy, outcome):
    rules = f"[{{field: licence, convert: {{values: [[various, other]]}}, lossy: {lossy}}}]"
    sample = Project(tmp_path).pair(obj(licence="string"), obj(licence="string"), rules).sample()
    assert outcome_of(sample.v1_to_v2, {"licence": "other"}) == outcome


@needs_node
def test_any_value_has_the_same_outcome_in_typescript(built):
    both = Bilingual(built)
    calls = [
        Call("sample", "adapt", {prefix + name: value}, route)
        for name, (_, old, new) in CONVERTERS.items()
        for value in (old, new, *ODD_VALUES)
        for prefix, route in (("", UP), ("new_", DOWN))
    ]
    both.assert_same(calls)
    done = both.tool("tsc", "-p", "web")
    assert done.status == 0, done.said


@needs_node
def test_lossy_table_carries_the_new_spelling_in_typescript(tmp_path):
    rules = "[{field: licence, convert: {values: [[various, other]]}, lossy: true}]"
    both = Bilingual(Project(tmp_path).pair(obj(licence="string"), obj(licence="string"), rules))
    calls = [Call("sample", "adapt", {"licence": one}, UP) for one in ("various", "other")]
    assert both.outcomes(calls) == [{"licence": "other"}] * 2
