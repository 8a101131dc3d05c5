"""Calls to the tool that is audited."""

import re
import shlex
from itertools import takewhile
from pathlib import Path
from threading import Event
from typing import Any

from schemashim.runtime.decoding import decode
from schemashim.runtime.errors import InvalidJson
from schemashim.runtime.paths import lookup
from schemashim.source.progress import announce
from schemashim.testing.cases import Command
from schemashim.testing.evaluator import Failed
from schemashim.testing.programs import run

_SCRIPTS = {".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".sh", ".jar"}
_LAUNCHING = re.compile(
    r"(python|pypy)[\d.]*|node|npx|npm|pnpm|yarn|bunx?|deno|uvx?|pipx|poetry|ruby|perl|php|java"
    r"|go|cargo|(ba|z)?sh|env|sudo|time|timeout|docker|run|exec|-.*|.*=.*|[\d.]+s?"
)


class Tool:
    def __init__(self, command: list[str], timeout: float) -> None:
        self.command = command
        self._timeout = timeout

    def answer(self, argv: list[str]) -> Any:
        """The JSON that a successful run prints, or `Failed`."""
        announce(f"Running {shlex.join(argv)}")
        done = run(Command(tuple(argv), self._timeout), b"", Path(), Event())
        if isinstance(done, Failed) or done.status:
            return Failed(done.reason)
        try:
            return decode(done.stdout)
        except InvalidJson:
            return Failed("did not print JSON")

    def in_version(self, version: str) -> Any:
        """Ask for a version, with the option at the end or else right after the program's name."""
        places = dict.fromkeys([len(self.command), len(self.program)])
        answers = (
            self.answer([*self.command[:at], "--schema-version", version, *self.command[at:]])
            for at in places
        )
        return next((one for one in answers if not isinstance(one, Failed)), Failed("failed"))

    def subcommand(self, *arguments: str) -> Any:
        """Return a subcommand's JSON, or None if it fails."""
        answer = self.answer([*self.program, *arguments])
        return None if isinstance(answer, Failed) or lookup(answer, "ok") is False else answer

    @property
    def program(self) -> list[str]:
        """The words that name the program, as `python -m tool` or `node tool.js` do."""
        for index, word in enumerate(self.command):
            if Path(word).suffix in _SCRIPTS or self.command[index - 1 : index] == ["-m"]:
                return self.command[: index + 1]
        launching = takewhile(_LAUNCHING.fullmatch, (Path(word).name for word in self.command))
        return self.command[: len([*launching]) + 1]
