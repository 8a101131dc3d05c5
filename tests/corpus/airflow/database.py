"""Airflow's SQLite file: what a call has changed in it, and the way back."""

import json
import re
import sqlite3

# A UUID, or the id of a trace or a span.
RANDOM_ID = re.compile(r"\b([0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|(?<=-)[0-9a-f]{16})\b")


def without_ids(rows):
    return [json.loads(row) for row in sorted(RANDOM_ID.sub("ID", row) for row in rows)]


class Database:
    """It takes the file as it is now for the start."""

    def __init__(self, path):
        self.live, self.start = sqlite3.connect(path), sqlite3.connect(":memory:")
        self.live.execute("PRAGMA synchronous = OFF")
        self.live.backup(self.start)
        self.live.row_factory = sqlite3.Row
        self.seeded, self.revision = self.rows(), self.current_revision()

    def current_revision(self):
        return self.live.execute("PRAGMA data_version").fetchone()[0]

    def rows(self):
        tables = self.live.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            json.dumps({table: dict(row)}, default=repr)
            for (table,) in tables
            for row in self.live.execute(f'SELECT * FROM "{table}"')
        }

    def undo(self):
        """Go back to the start. Return the rows that had come and gone, without their ids."""
        if self.current_revision() == self.revision:
            return {"new": [], "gone": []}
        rows = self.rows()
        self.start.backup(self.live)
        self.revision = self.current_revision()
        return {"new": without_ids(rows - self.seeded), "gone": without_ids(self.seeded - rows)}
