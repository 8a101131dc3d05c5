"""The checks, and the score that they add up to."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from schemashim.commands.audit.tool import Tool
from schemashim.runtime.paths import lookup, members
from schemashim.runtime.semver import is_semver
from schemashim.source.findings import SchemashimError
from schemashim.testing.evaluator import Failed

Status = Literal["met", "missing", "not observed"]

_NO_SUCH_VERSION = "987.654.321"
_MAX_OTHERS_TRIED = 8
"""How many versions to try among those that a changelog names without a status."""
_ENVELOPE = (".meta", ".warnings")
_TIERS = ("stable", "experimental", "private")


@dataclass(frozen=True)
class Criterion:
    level: int
    name: str
    status: Status
    detail: str


@dataclass(frozen=True)
class Audit:
    score: int
    checks: list[Criterion]


def audit(command: list[str], timeout: float) -> Audit:
    """Runs the command several times, so it should be one that changes nothing."""
    tool = Tool(command, timeout)
    response = tool.answer(command)
    if isinstance(response, Failed):
        raise SchemashimError(f"The tool {response.reason}, so it cannot be scored.")
    version, tool_version = (lookup(response, f"meta.{key}_version") for key in ("schema", "tool"))
    has_version = any(map(_is_version, (version, tool_version)))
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


def _is_version(value: Any) -> bool:
    return type(value) in (str, int, float) and bool(str(value).strip())


def _check(level: int, name: str, is_met: bool, advice: str) -> Criterion:
    return Criterion(level, name, "met" if is_met else "missing", "" if is_met else advice)


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every text in a JSON value, with the keys that lead to it."""
    if isinstance(value, str):
        yield key, value
    for name, member in members(value):
        yield key, str(name)
        yield from _texts(member, f"{key}.{name}")


def _offered(value: Any) -> Iterator[Any]:
    """The versions that a changelog says are still served."""
    if lookup(value, "status") in ("supported", "deprecated"):
        yield lookup(value, "version")
    for _, member in members(value):
        yield from _offered(member)


def _version_option(tool: Tool, served: Any, changelog: Any) -> tuple[Criterion, list[Any]]:
    name = "a working --schema-version"
    if not is_semver(served):
        return Criterion(3, name, "not observed", "the response names no version to ask for"), []
    offered = [served, *filter(is_semver, _offered(changelog))]
    named = [text for _, text in _texts(changelog) if is_semver(text)][:_MAX_OTHERS_TRIED]
    answers = {version: tool.in_version(version) for version in dict.fromkeys(offered + named)}
    given = {
        v: answer
        for v, answer in answers.items()
        if lookup(answer, "ok") is not False and not isinstance(answer, Failed)
    }
    unknown = tool.in_version(_NO_SUCH_VERSION)
    if failing := [v for v in answers if v not in given and v in offered]:
        advice = f"asking for {failing[0]} fails"
    elif wrong := [v for v, answer in given.items() if lookup(answer, "meta.schema_version") != v]:
        advice = f"asking for {wrong[0]} gives another version"
    elif not isinstance(unknown, Failed) and lookup(unknown, "ok") is not False:
        advice = "asking for a version that does not exist is not an error"
    else:
        advice = ""
    return _check(3, name, not advice, advice), list(given.values())


def _warnings(responses: list[Any]) -> Criterion:
    name = "FIELD_DEPRECATED warnings with removed_in"
    lists = [
        found for response in responses if isinstance(found := lookup(response, "warnings"), list)
    ]
    deprecations = [
        one for found in lists for one in found if lookup(one, "code") == "FIELD_DEPRECATED"
    ]
    if lists and not deprecations:
        return Criterion(
            2, name, "not observed", "audit a call whose answer has a deprecated field"
        )
    removals = [lookup(one, "removed_in") for one in deprecations]
    is_met = bool(removals) and all(isinstance(one, str) and one.strip() for one in removals)
    return _check(2, name, is_met, "a warning lacks removed_in" if lists else "add a warnings list")


def _documents(tool: Tool, response: Any, changelog: Any, *, tried: bool) -> Iterator[Criterion]:
    tiers, changes = "declared stability tiers", "changelog --output json"
    if not tried:
        yield from (
            Criterion(3, name, "not observed", "not tried without a schema version")
            for name in (tiers, changes)
        )
        return

    documents = [changelog, lookup(response, "meta")]
    if _declares_tiers(documents) or _declares_tiers(tool.subcommand("schema")):
        yield Criterion(3, tiers, "met", "")
    else:
        yield Criterion(
            3, tiers, "not observed", "no `stability` in meta, the changelog or `schema`"
        )
    # A tool that ignores its arguments repeats its response, whose envelope has a version too.
    is_echo = {key for key, _ in _texts(changelog)} == {key for key, _ in _texts(response)}
    texts = (text for key, text in _texts(changelog) if not key.startswith(_ENVELOPE))
    names_versions = any(map(is_semver, texts))
    advice = f"`{shlex.join(tool.program)} {changes}` lists no versions"
    yield _check(3, changes, names_versions and not is_echo, advice)


def _declares_tiers(document: Any) -> bool:
    return any("stability" in key.lower() and text in _TIERS for key, text in _texts(document))
