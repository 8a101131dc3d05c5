"""Turns a consumer's answer into a letter. It imports no producer, adapter or consumer code."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from schemashim.runtime.values import ABSENT, same

Letter: TypeAlias = Literal["C", "R", "S", "E"]


@dataclass(frozen=True)
class Rejected:
    reason: str


@dataclass(frozen=True)
class Failed:
    reason: str


Answer: TypeAlias = dict[str, Any] | Rejected | Failed


def evaluate(answer: Answer, facts: dict[str, Any], needs: Iterable[str]) -> tuple[Letter, str]:
    """The letter and, unless it is C, the reason."""
    if isinstance(answer, Failed | Rejected):
        return "E" if isinstance(answer, Failed) else "R", answer.reason
    wrong = [
        f"{name}: {shown(answer.get(name, ABSENT))}, expected {shown(facts.get(name, ABSENT))}"
        for name in needs
        if not same(answer.get(name, ABSENT), facts.get(name, ABSENT))
    ]
    return ("S", "; ".join(wrong)) if wrong else ("C", "")


def shown(value: Any, limit: int = 200) -> str:
    text = "absent" if value is ABSENT else json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= limit else f"{text[:limit]}..."
