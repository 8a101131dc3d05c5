"""Refusals and warnings, and the one family of errors that the command line catches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, TypeAlias

Code: TypeAlias = Literal[
    "invalid_spec",
    "invalid_schema",
    "unsupported_version",
    "unknown_field",
    "unmapped_field",
    "unmapped_branch",
    "missing_value",
    "type_mismatch",
    "meaning_mismatch",
    "untested_change",
    "ambiguous_route",
    "removed_too_soon",
    "undecided",
    "unsupported_body",
    "warning",
]


@dataclass(frozen=True, order=True)
class Position:
    file: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, order=True)
class Finding:
    position: Position
    code: Code
    message: str
    mend: str

    def __str__(self) -> str:
        return f"{self.position}: {self.code}: {self.message}\n    {self.mend}"


class Findings:
    """Collects findings, so that one run reports them all, sorted and each once."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        self._findings = set(findings)

    def add(self, position: Position, code: Code, message: str, mend: str) -> None:
        self._findings.add(Finding(position, code, message, mend))

    def extend(self, findings: Iterable[Finding]) -> None:
        self._findings.update(findings)

    @property
    def refuses(self) -> bool:
        return any(finding.code != "warning" for finding in self._findings)

    def raise_if_refusing(self) -> None:
        if self.refuses:
            raise Refused(*self)

    def __iter__(self) -> Iterator[Finding]:
        return iter(sorted(self._findings))


class SchemashimError(Exception):
    """An error that the command line prints as a message, without a traceback."""

    exit_status = 1


class WrongCall(SchemashimError):
    exit_status = 2


class Refused(SchemashimError):
    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def refusal(position: Position, code: Code, message: str, mend: str) -> Refused:
    return Refused(Finding(position, code, message, mend))


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    return next(iter(get_close_matches(word, list(known), n=1, cutoff=cutoff)), None)


def suggest(word: str, known: Iterable[str]) -> str:
    """Return advice for an unknown name: the closest known name, or a list of them."""
    names = list(known)
    if match := nearest(word, names):
        return f"Did you mean {match}?"
    return f"Use one of: {', '.join(names[:20])}." if names else "Remove it."
