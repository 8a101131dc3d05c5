"""A contract's cases: what was asked, the facts of the right answer, and each output."""

from dataclasses import dataclass, field
from typing import Any

from schemashim.runtime.values import ABSENT, Object


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    timeout: float


@dataclass(frozen=True)
class Output:
    name: str
    version: str
    payload: Any = ABSENT
    file: str | None = None
    command: Command | None = None
    adapt: str | None = None
    params: Object = field(default_factory=dict)
    facts: Object = field(default_factory=dict)
    expect: dict[str, str] = field(default_factory=dict)
    is_control: bool = False
    """It is wrong on purpose."""
    type: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    facts: Object
    outputs: tuple[Output, ...]
    request: Any = ABSENT
    restated: dict[str, Object] = field(default_factory=dict)
    """By version, the facts that have another value there."""

    def output(self, name: str) -> Output:
        return next(output for output in self.outputs if output.name == name)

    def facts_for(self, version: str, output: Output) -> Object:
        """What a reader of the version should learn from the output."""
        own = output.facts if output.version == version else {}
        return self.facts | self.restated.get(version, {}) | own
