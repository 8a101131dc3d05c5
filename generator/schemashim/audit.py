"""`audit`: how well a tool versions its output, from what it can be seen to do."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from schemashim.findings import SchemashimError
from schemashim.runtime.decoding import decode
from schemashim.runtime.errors import InvalidJson
from schemashim.runtime.paths import lookup, members
from schemashim.runtime.semver import is_semver
from schemashim.runtime.testing.evaluator import Failed
from schemashim.runtime.testing.programs import Program
from schemashim.runtime.values import ABSENT, same

Status = Literal["met", "missing", "not observed"]

_NO_SUCH_VERSION = "987.654.321"
_MAX_VERSIONS_TRIED = 8
_TIERS = ("stable", "experimental", "private")
_SCRIPTS = {".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".sh", ".jar"}
_LAUNCHING = re.compile(
    r"(python|pypy)[\d.]*|node|npx|npm|pnpm|yarn|bunx?|deno|uvx?|pipx|poetry|ruby|perl|php|java"
    r"|go|cargo|(ba|z)?sh|env|sudo|time|timeout|docker|run|exec|-.*|.*=.*|[\d.]+s?"
)


@dataclass(frozen=True)
class Check:
    level: int
    name: str
    status: Status
    detail: str


@dataclass(frozen=True)
class Audit:
    score: int
    checks: list[Check]


def audit(command: list[str], timeout: float) -> Audit:
    """Runs the command several times, so it should be one that changes nothing."""
    tool = _Tool(command, timeout)
    response = tool.answer(command)
    if isinstance(response, Failed):
        raise SchemashimError(f"The tool {response.reason}, so it cannot be scored.")
    version, tool_version = (lookup(response, f"meta.{key}_version") for key in ("schema", "tool"))
    has_version = any(isinstance(one, str | int | float) for one in (version, tool_version))
    changelog = tool.subcommand("changelog", "--output", "json") if is_semver(version) else None
    option, others = _version_option(tool, version, changelog)
    checks = [
        _check(1, "a version in the response", has_version, "add meta.tool_version"),
        _check(2, "a semver meta.schema_version", is_semver(version), "add it, as in 1.2.0"),
        _warnings([response, *others]),
        option,
        *_documents(tool, response, changelog, tried=is_semver(version)),
    ]
    unmet = [check.level for check in checks if check.status != "met"]
    return Audit(min(unmet, default=4) - 1, checks)


def _check(level: int, name: str, is_met: bool, advice: str) -> Check:
    return Check(level, name, "met" if is_met else "missing", "" if is_met else advice)


class _Tool:
    def __init__(self, command: list[str], timeout: float) -> None:
        self.command = command
        self._timeout = timeout

    def answer(self, argv: list[str]) -> Any:
        """The JSON that a successful run prints, or `Failed`."""
        done = Program(argv, self._timeout).run(b"", Path())
        if isinstance(done, Failed) or done.status:
            return done if isinstance(done, Failed) else Failed(done.ending)
        try:
            return decode(done.stdout)
        except InvalidJson:
            return Failed("did not print JSON")

    def in_version(self, version: str) -> Any:
        """The option may belong after the arguments, or before a subcommand."""
        places = dict.fromkeys([len(self.command), len(self.program)])
        answers = (
            self.answer([*self.command[:at], "--schema-version", version, *self.command[at:]])
            for at in places
        )
        return next((one for one in answers if not isinstance(one, Failed)), Failed("failed"))

    def subcommand(self, *arguments: str) -> Any:
        """None unless the program answers it with a success."""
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


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every text in a JSON value, with the keys that lead to it."""
    if isinstance(value, str):
        yield key, value
    for name, member in members(value):
        yield key, str(name)
        yield from _texts(member, f"{key}.{name}")


def _version_option(tool: _Tool, served: Any, changelog: Any) -> tuple[Check, list[Any]]:
    name = "a working --schema-version"
    if not is_semver(served):
        return Check(3, name, "not observed", "the response names no version to ask for"), []
    listed = dict.fromkeys([served, *(text for _, text in _texts(changelog) if is_semver(text))])
    answers = {version: tool.in_version(version) for version in list(listed)[:_MAX_VERSIONS_TRIED]}
    given = {
        v: answer
        for v, answer in answers.items()
        if lookup(answer, "ok") is not False and not isinstance(answer, Failed)
    }
    stranger = tool.in_version(_NO_SUCH_VERSION)
    if served not in given:
        advice = f"asking for {served} fails"
    elif wrong := [v for v, answer in given.items() if lookup(answer, "meta.schema_version") != v]:
        advice = f"asking for {wrong[0]} gives another version"
    elif not isinstance(stranger, Failed) and lookup(stranger, "ok") is not False:
        advice = "asking for a version that does not exist is not an error"
    else:
        advice = ""
    return _check(3, name, not advice, advice), list(given.values())


def _warnings(responses: list[Any]) -> Check:
    name = "FIELD_DEPRECATED warnings with removed_in"
    lists = [
        found for response in responses if isinstance(found := lookup(response, "warnings"), list)
    ]
    deprecations = [
        one for found in lists for one in found if lookup(one, "code") == "FIELD_DEPRECATED"
    ]
    if lists and not deprecations:
        return Check(2, name, "not observed", "audit a call whose answer has a deprecated field")
    is_met = bool(deprecations) and all(
        isinstance(lookup(one, "removed_in"), str) for one in deprecations
    )
    return _check(2, name, is_met, "a warning lacks removed_in" if lists else "add a warnings list")


def _documents(tool: _Tool, response: Any, changelog: Any, *, tried: bool) -> Iterator[Check]:
    tiers, changes = "declared stability tiers", "changelog --output json"
    if not tried:
        yield from (
            Check(3, name, "not observed", "not tried without a schema version")
            for name in (tiers, changes)
        )
        return

    def declares_tiers(document: Any) -> bool:
        return any("stability" in key.lower() and text in _TIERS for key, text in _texts(document))

    if declares_tiers([changelog, lookup(response, "meta")]) or declares_tiers(
        tool.subcommand("schema")
    ):
        yield Check(3, tiers, "met", "")
    else:
        yield Check(3, tiers, "not observed", "no `stability` in meta, the changelog or `schema`")
    is_response = (
        isinstance(changelog, dict)
        and same(changelog.get("data", ABSENT), lookup(response, "data"))
        and "data" in changelog
    )
    names_versions = any(is_semver(text) for _, text in _texts(changelog))
    yield _check(
        3,
        changes,
        names_versions and not is_response,
        f"`{shlex.join(tool.program)} {changes}` lists no versions",
    )
