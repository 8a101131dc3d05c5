"""The verdicts of `diff`."""

import json

from rich.console import Console
from rich.text import Text

from schemashim.backends import markdown
from schemashim.backends.python.runtime.testing.evaluator import shown
from schemashim.commands.diff.verdicts import Verdict
from schemashim.source.names import printable

_MAX_SHOWN = 2000
_STYLES = {"safe": "green", "breaks": "bold red", "unknown": "bold yellow"}


def _summary(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return "The base commit has no contracts, so there is no consumer to break."
    return ", ".join(f"{sum(v.verdict == kind for v in verdicts)} {kind}" for kind in _STYLES) + "."


def print_verdicts(verdicts: list[Verdict]) -> None:
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    for one in verdicts:
        subject = printable(f"{one.contract}, {one.consumer}: ")
        console.print(
            Text.assemble(
                subject, (one.verdict, _STYLES[one.verdict]), f". {printable(one.reason)}"
            )
        )
        if one.counterexample is not None:
            console.print(printable(f"    {shown(one.counterexample, _MAX_SHOWN)}"))
        if one.mend:
            console.print(f"    {printable(one.mend)}")
    console.print(_summary(verdicts))


def verdicts_markdown(verdicts: list[Verdict]) -> str:
    rows = [[one.contract, one.consumer, one.verdict, one.reason] for one in verdicts]
    blocks = [markdown.table(["contract", "consumer", "verdict", "reason"], rows)] if rows else []
    for one in (one for one in verdicts if one.mend):
        subject = markdown.escaped(f"{one.contract}, {one.consumer}")
        blocks.append(f"**{subject}**: {markdown.escaped(one.mend)}")
        if one.counterexample is not None:  # One line of JSON cannot close its fence.
            blocks.append(f"```json\n{json.dumps(one.counterexample)}\n```")
    return "\n\n".join([*blocks, _summary(verdicts)])
