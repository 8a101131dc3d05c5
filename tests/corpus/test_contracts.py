"""The complete contracts in tests/corpus/specs, on real feeds and events."""

import pytest

from tests.corpus.data import SPECS, read
from tests.support.consumers import assert_same_answers
from tests.support.project import Project, exactly, outcome_of

pytestmark = pytest.mark.xdist_group("contracts")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("contracts"))
    done = project.run("generate", "--specs", SPECS)
    assert done.status == 0, done.said
    return project


@pytest.fixture(scope="module")
def package(built):
    return built.package()


@pytest.mark.parametrize(
    "tool", [["pytest", "-q"], ["mypy", "--strict"], ["ruff", "check"]], ids=" ".join
)
def test_generated_package_passes(built, tool):
    done = built.python("-m", *tool, "generated")
    assert done.status == 0, done.said


@pytest.mark.parametrize(
    ("name", "feed", "params"),
    [
        ("station_status", "station_status", {}),
        ("station_information", "station_information", {"language": "nb"}),
        ("vehicle_status", "free_bike_status", {}),
    ],
)
def test_real_feed_goes_to_3_0_and_back_unchanged(package, name, feed, params):
    contract, original = getattr(package, name), read(f"gbfs/feeds/v2.3/{feed}.json")
    current = contract.adapt(original, to="3.0", **params)
    assert contract.parse(current).version == "3.0"
    assert exactly(contract.adapt(current, to="2.3", **params)) == exactly(original)


def test_system_information_takes_its_language_from_the_feed(package):
    original = read("gbfs/feeds/v2.3/system_information.json")
    current = package.system_information.adapt(
        original, to="3.0", opening_hours="24/7", contact="feed@example.com"
    )
    assert current["data"]["name"] == [{"text": "Test", "language": "en"}]
    original["data"]["feed_contact_email"] = "feed@example.com"
    assert package.system_information.adapt(current, to="2.3") == original


def test_station_status_goes_through_four_versions(package):
    station = {"station_id": "A", "num_docks_available": 2}
    old = {
        "is_installed": 1,
        "is_renting": 0,
        "is_returning": 1,
        "num_bikes_available": 4,
        "last_reported": 1699999999,
    }
    new = {
        "is_installed": True, "is_renting": False, "is_returning": True, "num_vehicles_available": 4,
        "last_reported": "2023-11-14T22:13:19Z",
    }  # fmt: skip
    first = {
        "version": "1.1",
        "ttl": 0,
        "last_updated": 1700000000,
        "data": {"stations": [station | old]},
    }
    last = {
        "version": "3.0",
        "ttl": 0,
        "last_updated": "2023-11-14T22:13:20Z",
        "data": {"stations": [station | new]},
    }
    assert exactly(package.station_status.adapt(first, to="3.0")) == exactly(last)
    assert exactly(package.station_status.adapt(last, to="1.1")) == exactly(first)


def test_event_goes_through_ten_versions(package):
    contract = package.activity_finished
    event = read("eiffel/events/EiffelActivityFinishedEvent/simple.json")
    event["meta"]["source"] = {"serializer": "pkg:maven/com.example/tool@1.2"}
    event["data"]["persistentLogs"] = [{"name": "log", "uri": "https://example.com/log"}]
    oldest = contract.adapt(event, to="1.0.0")
    coordinates = {"groupId": "com.example", "artifactId": "tool", "version": "1.2"}
    assert oldest["meta"]["source"] == {"serializer": coordinates}
    newest = contract.adapt(oldest, to="4.1.1")
    assert newest == event | {"meta": event["meta"] | {"version": "4.1.1"}}


def test_signed_event_is_not_stripped_of_its_signature(package):
    contract = package.activity_finished
    event = contract.adapt(
        read("eiffel/events/EiffelActivityFinishedEvent/simple.json"), to="2.0.0"
    )
    event["meta"]["security"] = {"sdm": {"authorIdentity": "CN=tool", "encryptedDigest": "abc"}}
    assert (
        outcome_of(contract.adapt, event, to="3.0.0")
        == "unrepresentable at meta.security.sdm.encryptedDigest"
    )


def test_consumer_of_a_real_feed_moves_to_3_0(built):
    built.write("pyproject.toml", f"[tool.schemashim]\nspecs = '{SPECS}'")
    feed = read("gbfs/feeds/v2.3/station_status.json")
    assert_same_answers(built, "station_status", "docks", "2.3", "3.0", [feed])
