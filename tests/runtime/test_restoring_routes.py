"""`restore` over several mappings gives what the equal single mapping gives."""

import copy
import itertools
import random
from collections import Counter

import pytest

from tests.compiler.test_random_contracts import SEED
from tests.support.project import Project, obj, outcome_of

TEXT = {"type": "string"}
# Each change is made in one of three hops. A rule names fields as they are in its own hop.
CHANGES = ("nest", "gate", "lid", "entries", "owner", "title", "state")
HOPS = 3


def array(items):
    return {"type": "array", "items": items}


def texts(*names):
    return dict.fromkeys(names, TEXT)


def schema(made):
    box = obj(size=TEXT, **texts(*made & {"lid"}))
    ship = {"zip": TEXT, "box": box}
    if "nest" in made:
        ship = {"ship": obj(to=obj(zip=TEXT, **texts(*made & {"gate"})), box=box)}
    env = array(obj(["name", "value"], closed=True, name=TEXT, value=TEXT))
    if "entries" in made:
        env = {"type": "object", "additionalProperties": TEXT}
    owner, state = texts(*made & {"owner"}), sorted(made & {"state"})
    done = obj(state, **texts("title" if "title" in made else "task", *state), **owner)
    return obj(**ship, env=env, todo=array(obj(task=TEXT, **owner)), done=array(done))


def rules(before, after):
    box = "ship.box" if "nest" in after else "box"
    written = {
        "nest": "{old: zip, new: ship.to.zip}, {old: box, new: ship.box}",
        "gate": "{new: ship.to.gate}",
        "lid": f"{{new: {box}.lid}}",
        "entries": "{field: env, convert: {entries: {key: name, value: value}}}",
        "owner": "{new: todo.*.owner}, {new: done.*.owner}",
        "title": "{old: done.*.task, new: done.*.title}",
        "state": "{new: done.*.state, default: shut}",
    }
    return ", ".join(written[name] for name in CHANGES if name in after - before)


def write(project, name, stages):
    versions = ", ".join(f"'{n}': {{schema: v{n}.json}}" for n in stages)
    mappings = ", ".join(
        f"{{old: '{old}', new: '{new}', rules: [{rules(stages[old], stages[new])}]}}"
        for old, new in itertools.pairwise(stages)
    )
    files = {f"v{n}": schema(made) for n, made in stages.items()}
    project.contract(f"versions: {{{versions}}}\nmappings: [{mappings}]", name, **files)


@pytest.fixture(scope="module")
def contracts(tmp_path_factory):
    """The single mapping, and then routes that make the same changes in a random order."""
    project, rng = Project(tmp_path_factory.mktemp("routes")), random.Random(SEED)
    write(project, "single", {0: set(), HOPS: set(CHANGES)})
    plans = [dict(zip(CHANGES, (1, 3, 2, 1, 3, 1, 2), strict=True))]
    for _ in range(4):
        plan = {name: rng.randint(1, HOPS) for name in CHANGES}
        plans.append(plan | {"gate": rng.randint(plan["nest"], HOPS)})
    for number, plan in enumerate(plans):
        stages = {n: {name for name in plan if plan[name] <= n} for n in range(HOPS + 1)}
        write(project, f"route{number}", stages)
    package = project.generate().package()
    return [package.single, *(getattr(package, f"route{n}") for n in range(len(plans)))]


def restored(contract, edit, stored):
    """The result with the order of its map, or the kind of error. Paths differ between routes."""
    result = outcome_of(contract.restore, edit, stored, "0", str(HOPS))
    if isinstance(result, str):
        return result.split()[0]
    return result | ({"env": [*result["env"].items()]} if "env" in result else {})


def entries(names):
    return [{"name": name, "value": "1"} for name in names]


OWNED = {"todo": [{"task": "a", "owner": "o"}, {"task": "b"}]}
# What is stored, the edited view, and what is stored then.
EDITS = {
    "a hidden sibling stays": ({"ship": {"to": {"zip": "1", "gate": "B"}}}, {}, {"ship": {"to": {"gate": "B"}}}),
    "no empty parent stays": ({"ship": {"to": {"zip": "1"}}}, {}, {}),
    "an object that was seen goes whole": ({"ship": {"box": {"size": "1", "lid": "L"}}}, {}, {}),
    "entries are reordered": ({"env": {"a": "1", "b": "1"}}, {"env": entries("ba")}, {"env": [("b", "1"), ("a", "1")]}),
    "an entry comes first": ({"env": {"a": "1"}}, {"env": entries("ba")}, {"env": [("b", "1"), ("a", "1")]}),
    "an element moves with hidden data": (OWNED, {"todo": [{"task": "b"}], "done": [{"task": "a"}]}, "unrepresentable"),
    "one without moves, and the other goes": (OWNED, {"todo": [], "done": [{"task": "b"}]}, {"todo": [], "done": [{"title": "b", "state": "shut"}]}),
}  # fmt: skip


@pytest.mark.parametrize(("stored", "edit", "expected"), EDITS.values(), ids=EDITS)
def test_edit(contracts, stored, edit, expected):
    assert [restored(one, edit, stored) for one in contracts] == [expected] * len(contracts)


def drawn(rng):
    def some(**fields):
        return {key: value for key, value in fields.items() if rng.random() < 0.7}

    names = rng.sample("abcdef", 4)
    return some(
        ship=some(to=some(zip="1", gate="B"), box=some(size="2", lid="L")),
        env=dict.fromkeys(rng.sample("abc", rng.randint(0, 3)), "1"),
        todo=[{"task": name, **some(owner=name)} for name in names[:2]],
        done=[
            {"title": name, "state": rng.choice(["shut", "won"]), **some(owner=name)}
            for name in names[2:]
        ],
    )


def edit_at_random(rng, view):
    key = rng.choice(["zip", "box", "env", "todo", "done"])
    fresh, action = str(rng.random()), rng.choice(["remove", "add", "reverse", "drop", "move"])
    if action == "remove":
        view.pop(key, None)
    elif key in ("zip", "box"):
        view[key] = fresh if key == "zip" else {"size": fresh}
    elif action == "add" or not view.get(key):
        view.setdefault(key, []).insert(0, entries([fresh])[0] if key == "env" else {"task": fresh})
    elif action == "reverse":
        view[key].reverse()
    else:
        element = view[key].pop()
        if action == "move" and key != "env":
            view.setdefault("done" if key == "todo" else "todo", []).append(element)


def test_route_gives_what_the_single_mapping_gives(contracts):
    (single, *routes), rng, counts = contracts, random.Random(SEED), Counter()
    for _ in range(400):
        stored = drawn(rng)
        edit = copy.deepcopy(single.adapt(stored, "0", str(HOPS)))
        for _ in range(rng.randint(1, 4)):
            edit_at_random(rng, edit)
        expected = restored(single, edit, stored)
        counts[isinstance(expected, str)] += 1
        for route in routes:
            assert restored(route, edit, stored) == expected, (route.__name__, stored, edit)
    assert counts[False] > 200 and counts[True] > 10, counts


@pytest.mark.parametrize(
    ("required", "rule", "expected"),
    [
        (["zip"], "{new: ship.gate}", "unrepresentable"),
        ([], "{new: ship.gate, default: A}", {"ship": {"gate": "B"}}),
    ],
)
def test_emptied_parent_with_a_required_field_or_a_default(project, required, rule, expected):
    project.contract(
        "versions: {'0': {schema: a.json}, '1': {schema: b.json}, '3': {schema: c.json}}\n"
        "mappings: [{old: '0', new: '1', rules: [{old: zip, new: ship.zip}]},"
        f" {{old: '1', new: '3', rules: [{rule}]}}]",
        "parcel",
        a=obj(zip=TEXT),
        b=obj(ship=obj(required, zip=TEXT)),
        c=obj(ship=obj(required, zip=TEXT, gate=TEXT)),
    )
    parcel = project.generate().package().parcel
    assert restored(parcel, {}, {"ship": {"zip": "1", "gate": "B"}}) == expected
    assert restored(parcel, {}, {"ship": {"zip": "1"}}) == {}
