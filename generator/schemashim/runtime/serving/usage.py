"""Who was served which version. No record holds a value from a payload."""

import json
import os
from dataclasses import dataclass
from datetime import UTC, datetime

LOG_FORMAT = 1


@dataclass(frozen=True)
class Usage:
    contract: str
    produced: str | None
    served: str | None
    """The version that was served, or that failed to be served. None if it is unknown."""
    consumer: str | None
    outcome: str
    """`ok`, or an error's code."""
    facts_kept: bool | None
    """None where an API's middleware has adapted a message, since it does not compare facts."""


class JsonLinesSink:
    """Appends each record to a file. Many processes can share it, and it may be rotated."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.abspath(path)

    def __call__(self, usage: Usage) -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        line = json.dumps({"format": LOG_FORMAT, "time": time, **vars(usage)})
        # One unbuffered append, so that lines from several writers do not mix.
        with open(self.path, "ab", buffering=0) as log:
            log.write(f"{line}\n".encode())
