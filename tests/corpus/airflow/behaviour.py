"""The calls on which a handler branches by version. No change of data can give their old answers."""

from typing import NamedTuple


class Change(NamedTuple):
    # Airflow's name for it, and the version that brought it.
    name: str
    version: str
    # What the newest version answers, which an older caller now gets too.
    status: int
    reason: str


ARCHIVED = Change(
    "IdentifyArchivedTaskStateUpdates",
    "2026-10-30",
    410,
    "an attempt that has been replaced is told so, where it got 404 or could still write",
)

BY_CALL = {
    "fail as a replaced attempt": ARCHIVED,
    "write an XCom as a replaced attempt": ARCHIVED,
}
