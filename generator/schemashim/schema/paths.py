"""Field paths as contracts write them."""

import re
from dataclasses import dataclass, replace

from schemashim.runtime.message_names import is_message
from schemashim.runtime.paths import EACH, Step, Steps, join, split

_DEFINITION = re.compile(
    r"((?:[^#\\]+\.(?:json|ya?ml))?#(?:/(?:\\.|[^.\\])*)?)(?:\.(.*))?", re.DOTALL
)


@dataclass(frozen=True)
class FieldPath:
    """A path to a field. It starts at `definition` if there is one, and else at the root."""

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
        if "#" not in self.definition:
            return _in_api(self.definition, self.steps)
        file, _, pointer = self.definition.partition("#")
        start = file + "#" + pointer.replace(".", "\\.")
        return f"{start}.{join(self.steps)}" if self.steps else start

    def child(self, *steps: Step) -> "FieldPath":
        return replace(self, steps=(*self.steps, *steps))

    @property
    def is_in_message(self) -> bool:
        """Whether the path starts at an API message. Its first step then names a part."""
        start = self.definition
        return start is not None and "#" not in start and is_message(start)

    @property
    def is_in_parameters(self) -> bool:
        return self.is_in_message and self.steps[:1] not in ((), ("request",), ("body",))

    @property
    def is_path_parameter(self) -> bool:
        return self.is_in_message and len(self.steps) == 2 and self.steps[0] == "path"

    @property
    def label(self) -> str:
        """The path as an error message shows it."""
        return str(self) or "the payload"


ROOT = FieldPath()


def _in_api(name: str, steps: Steps) -> str:
    """`Order.total`, `POST /orders request.tip` or `GET /orders 200.data`."""
    if not is_message(name):
        return ".".join(filter(None, (name, join(steps))))
    if steps[:1] == ("body",):
        return ".".join(filter(None, (name, join(steps[1:]))))
    return f"{name} {join(steps)}".rstrip()


def starts_with(steps: Steps, prefix: Steps) -> bool:
    return steps[: len(prefix)] == prefix


def are_nested(one: Steps, other: Steps) -> bool:
    """Whether the paths are the same, or either lies inside the other."""
    return starts_with(one, other) or starts_with(other, one)


def before_first_star(steps: Steps) -> Steps:
    return steps[: steps.index(EACH)] if EACH in steps else steps


def through_last_star(steps: Steps) -> Steps:
    return steps[: len(steps) - steps[::-1].index(EACH)] if EACH in steps else ()
