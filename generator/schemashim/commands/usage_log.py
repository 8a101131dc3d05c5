"""Reads the logs that `JsonLinesSink` writes."""

from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from schemashim.commands.archive.reading import opened
from schemashim.source.findings import SchemashimError
from schemashim.source.progress import announce


class Record(BaseModel):
    format: Literal[1]
    time: datetime
    contract: str
    produced: str | None
    served: str | None
    consumer: str | None
    outcome: str


def records(path: Path, since: date | None) -> Iterator[Record]:
    """Read a log. A bad line is an error, since skipping it could hide a use of the version."""
    with opened(path) as source:
        for number, line in enumerate(source.stream, 1):
            if number % 100_000 == 1:
                announce(f"Reading {path}, line {number:,}")
            if not line.strip():
                continue
            try:
                record = Record.model_validate_json(line)
            except ValidationError as error:
                fault = error.errors()[0]
                reason = ": ".join([*map(str, fault["loc"]), fault["msg"]])
                raise SchemashimError(
                    f"{path}:{number}: this is not a usage record: {reason}"
                ) from None
            if since is None or record.time.date() >= since:
                yield record
