"""Seeded payloads in the shape of real ones, and the packages that convert them."""

import random
import sys

from tests.corpus.data import DATA, SPECS
from tests.support.project import COMMAND

QUOTE = {"schema_version": 2, "sku": "SYN-1", "amount_minor": 1500, "currency": "USD"}


def generated(project, *options):
    """In another process, since the command would tune this one's garbage collector."""
    done = project.spawn(*COMMAND, "generate", *options)
    assert done.status == 0, done.said
    return project.package()


def public_data():
    if not DATA.is_dir():
        sys.exit(f"This part needs the public data in {DATA}; see docs/measurements.md.")
    return DATA


def corpus_package(project):
    public_data()
    return generated(project, "--specs", SPECS)


def feed_schema(version):
    return DATA / f"gbfs/schemas/v{version}/station_status.json"


def event(logs):
    """An EiffelActivityFinishedEvent 1.0.0, with a link for each three logs."""
    link = {"type": "ACTIVITY_EXECUTION", "target": "9a7c6b5d-4e3f-4a2b-8c1d-0e9f8a7b6c5d"}
    return {
        "meta": {
            "type": "EiffelActivityFinishedEvent",
            "version": "1.0.0",
            "time": 1700000000000,
            "id": "3f2b8c1e-7d4a-4e6b-9a55-0c1d2e3f4a5b",
            "source": {
                "host": "ci",
                "serializer": {"groupId": "com.example", "artifactId": "ci", "version": "1.2"},
            },
        },
        "data": {
            "outcome": {"conclusion": "SUCCESSFUL", "description": "All tests passed."},
            "persistentLogs": [
                {"name": f"log {n}", "uri": f"https://example.com/{n}"} for n in range(logs)
            ],
        },
        "links": [link, *(link | {"type": "CAUSE"} for _ in range(logs // 3 - 1))],
    }


def feed(count, *, untidy=False):
    """GBFS 2.3 station_status. An untidy one has a vendor's keys, and times spread over years."""
    rng, now = random.Random(count), 1751437263

    def station(number):
        bikes, scooters, docks = (rng.randrange(12) for _ in range(3))
        found = {
            "station_id": f"station-{number}",
            "is_installed": True,
            "is_renting": rng.random() < 0.95,
            "is_returning": True,
            "last_reported": now - rng.randrange(10**8 if untidy else 86400),
            "num_bikes_available": bikes + scooters,
            "num_docks_available": docks,
            "vehicle_types_available": [
                {"vehicle_type_id": "bike", "count": bikes},
                {"vehicle_type_id": "scooter", "count": scooters},
            ],
        }
        found |= {"num_bikes_disabled": rng.randrange(3)} if rng.random() < 0.5 else {}
        return found | ({"legacy_id": str(number), "_kiosk": {"paper": [1, 0.5]}} if untidy else {})

    return {
        "last_updated": now,
        "ttl": 60,
        "version": "2.3",
        "data": {"stations": [*map(station, range(count))]},
    }
