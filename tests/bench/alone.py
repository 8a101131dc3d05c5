"""The calls that have no peer, at the usual size and at ten times that."""

from functools import partial

from examples.get_user import get_user
from generated import quote, user
from tests.bench.inputs import QUOTE, corpus_package, feed, generated
from tests.bench.timing import header, row, shown, side_by_side
from tests.support.project import Project, obj, outcome_of


def items_package(project):
    """Version 2 has a kind of item that version 1 lacks."""

    def schema(*kinds):
        items = {"type": "array", "items": obj(["id", "kind"], id="integer", kind={"enum": kinds})}
        return obj(items=items, ids={"type": "array", "uniqueItems": True})

    return generated(project.pair(schema("a"), schema("a", "b"), mapping="unfit: omit")).sample


def at_size(stations, items, count):
    """Each call, with a test of its result."""
    spoilt = feed(count)
    spoilt["data"]["stations"][-1]["is_renting"] = 1
    stored, edited = stations.v2_3_to_v3_0(feed(count)), feed(count)
    edited["data"]["stations"][count // 2]["num_bikes_available"] = 99
    mixed = {"items": [{"id": n, "kind": "ab"[n % 10 == 0]} for n in range(count)]}
    ids = {"ids": [10**30 + n for n in range(count)]}
    return {
        "stations, rejected at the last": (
            partial(outcome_of, stations.v2_3_to_v3_0, spoilt),
            lambda result: result == f"contract_mismatch at data.stations.{count - 1}.is_renting",
        ),
        "stations, `restore` of one edit": (
            partial(stations.restore, edited, stored, "2.3", "3.0"),
            lambda result: result["data"]["stations"][count // 2]["num_vehicles_available"] == 99,
        ),
        "items, of which `unfit: omit` leaves out a tenth": (
            partial(items.v2_to_v1, mixed),
            lambda result: len(result["items"]) == count * 9 // 10,
        ),
        "integers of 31 digits under `uniqueItems`": (
            partial(items.check_v1, ids),
            lambda result: result == ids,
        ),
    }


def run(project):
    header("Small payloads", "work", "time")
    calls = {
        "a quote through `adapt`, v3 to v1": partial(quote.adapt, quote.v2_to_v3(QUOTE), to="1"),
        "a quote rejected": partial(outcome_of, quote.v2_to_v1, QUOTE | {"sku": ""}),
        "a quote parsed": partial(quote.parse_v2, QUOTE),
        "a quote through a consumer's stub": partial(quote.consumers.new_integer, QUOTE),
        "a user through `respond`, 3.0.0 to 1.0.0": partial(
            user.respond, get_user(42), "3.0.0", "1.0.0"
        ),
    }
    for name, seconds in side_by_side(calls).items():
        row(name, shown(seconds))

    stations = corpus_package(project).station_status
    items = items_package(Project(project.root / "items"))
    header("Large payloads", "work", "1,000", "10,000")
    sizes = [at_size(stations, items, count) for count in (1000, 10_000)]
    for name in sizes[0]:
        assert all(is_right(call()) for call, is_right in (size[name] for size in sizes)), name
        times = side_by_side({index: size[name][0] for index, size in enumerate(sizes)})
        row(name, *map(shown, times.values()))
