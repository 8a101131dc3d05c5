"""The verdicts of `diff`."""

import json
from dataclasses import asdict, fields
from itertools import zip_longest
from typing import Any

from rich.console import Console
from rich.text import Text

from schemashim.backends import markdown
from schemashim.commands.diff.verdicts import Verdict
from schemashim.commands.views.github import annotation
from schemashim.runtime.values import ABSENT
from schemashim.source.names import printable
from schemashim.testing.evaluator import shown

_MAX_SHOWN = 2000
_MAX_OPERATIONS = 6
_STYLES = {"breaks": "bold red", "unknown": "bold yellow", "accepted": "cyan", "safe": "green"}


def _standing(one: Verdict) -> str:
    return one.verdict if one.accepted is None else "accepted"


def _breaks_first(verdicts: list[Verdict]) -> list[Verdict]:
    return sorted(verdicts, key=lambda one: list(_STYLES).index(_standing(one)))


def _summary(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return "The base commit has no contracts, so there is no consumer to break."
    standings = list(map(_standing, verdicts))
    counts = (f"{standings.count(kind)} {kind}" for kind in _STYLES if kind in standings)
    summary = f"{', '.join(counts)}."
    if any(one.fails and one.contract for one in verdicts):
        summary += " To let one pass, add {id: ..., reason: ...} to its contract's `accepted`."
    return summary


def _subject(one: Verdict) -> str:
    return f"{one.contract}, {one.consumer}: " if one.contract else ""


def _remarks(one: Verdict, following: Verdict | None) -> list[str]:
    """A mend that several verdicts in a row share is told after the last."""
    remarks = []
    if one.operations:
        more = len(one.operations) - _MAX_OPERATIONS
        listed = ", ".join(one.operations[:_MAX_OPERATIONS])
        remarks.append(f"In {listed} and {more} more." if more > 0 else f"In {listed}.")
    if one.accepted is not None:
        return [*remarks, f"Accepted: {one.accepted}"]
    if one.id and one.contract:
        remarks.append(f"id: {one.id}")
    is_repeated = following and (_subject(following), following.mend) == (_subject(one), one.mend)
    return [*remarks, one.mend] if one.mend and not is_repeated else remarks


def _payload(one: Verdict) -> list[str]:
    return [] if one.payload is ABSENT else [shown(one.payload, _MAX_SHOWN)]


def print_verdicts(verdicts: list[Verdict]) -> None:
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    ordered = _breaks_first(verdicts)
    for one, following in zip_longest(ordered, ordered[1:]):
        lines = [f"at {one.position}"] if one.position else []
        lines += _payload(one)
        rest = "\n    ".join(map(printable, [one.reason, *lines, *_remarks(one, following)]))
        word = _standing(one), _STYLES[_standing(one)]
        console.print(Text.assemble(printable(_subject(one)), word, f". {rest}"))
    console.print(_summary(verdicts))


def verdicts_json(verdicts: list[Verdict]) -> dict[str, Any]:
    return {"verdicts": [*map(_as_json, verdicts)]}


def _as_json(one: Verdict) -> dict[str, Any]:
    row = {field.name: getattr(one, field.name) for field in fields(one)}
    row["position"] = one.position and asdict(one.position)
    return {name: None if value is ABSENT else value for name, value in row.items()}


def verdicts_github(verdicts: list[Verdict]) -> str:
    """An annotation stands alone, so each has its own mend."""
    annotations = [
        annotation(
            "error" if one.fails else "notice",
            _subject(one) + _standing(one),
            [one.reason, *_payload(one), *_remarks(one, None)],
            one.position,
        )
        for one in _breaks_first(verdicts)
        if one.verdict != "safe"
    ]
    return "\n".join([*annotations, _summary(verdicts)])


def verdicts_markdown(verdicts: list[Verdict]) -> str:
    ordered = _breaks_first(verdicts)
    heads = ["verdict", "reason"]
    rows = [[_standing(one), one.reason] for one in ordered]
    if any(one.contract for one in verdicts):
        heads = ["contract", "consumer", *heads]
        rows = [[one.contract, one.consumer, *row] for one, row in zip(ordered, rows, strict=True)]
    if any(one.position for one in verdicts):
        heads.append("at")
        for one, row in zip(ordered, rows, strict=True):
            row.append(f"{one.position.file}:{one.position.line}" if one.position else "")
    blocks = [markdown.table(heads, rows)] if rows else []
    for one, following in zip_longest(ordered, ordered[1:]):
        if one.verdict != "safe":
            remarks = markdown.escaped(" ".join(_remarks(one, following)))
            blocks.append(f"**{markdown.escaped(_subject(one) + one.reason)}** {remarks}".rstrip())
        if one.payload is not ABSENT:  # One line of JSON cannot close its fence.
            blocks.append(f"```json\n{json.dumps(one.payload)}\n```")
    return "\n\n".join([*blocks, _summary(verdicts)])
