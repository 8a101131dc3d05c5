"""Field paths as contracts write them."""

import re
from dataclasses import dataclass, replace

from schemashim.core.paths import EACH, Step, Steps, join, split

_DEFINITION = re.compile(
    r"((?:[^#\\]+\.(?:json|ya?ml))?#(?:/(?:\\.|[^.\\])*)?)(?:\.(.*))?", re.DOTALL
)


@dataclass(frozen=True)
class FieldPath:
    """Steps from the root of a payload, or from wherever a definition applies."""

    steps: Steps = ()
    definition: str | None = None

    @classmethod
    def parse(cls, text: str) -> "FieldPath":
        match = _DEFINITION.fullmatch(text)
        if not match:
            return cls(split(text))
        return cls(() if match[2] is None else split(match[2]), match[1].replace("\\.", "."))

    def __str__(self) -> str:
        if self.definition is None:
            return join(self.steps)
        file, _, pointer = self.definition.partition("#")
        start = file + "#" + pointer.replace(".", "\\.")
        return f"{start}.{join(self.steps)}" if self.steps else start

    def child(self, *steps: Step) -> "FieldPath":
        return replace(self, steps=(*self.steps, *steps))

    @property
    def label(self) -> str:
        """The path for a sentence."""
        return str(self) or "the payload"


ROOT = FieldPath()


def starts_with(steps: Steps, prefix: Steps) -> bool:
    return steps[: len(prefix)] == prefix


def are_nested(one: Steps, other: Steps) -> bool:
    """Whether the paths are the same, or either lies inside the other."""
    return starts_with(one, other) or starts_with(other, one)


def before_first_star(steps: Steps) -> Steps:
    return steps[: steps.index(EACH)] if EACH in steps else steps


def through_last_star(steps: Steps) -> Steps:
    return steps[: len(steps) - steps[::-1].index(EACH)] if EACH in steps else ()
