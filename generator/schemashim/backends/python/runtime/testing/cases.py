"""The rows and columns of the matrix."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from schemashim.core.values import ABSENT, Object

from .evaluator import Letter
from .programs import Program


@dataclass(frozen=True)
class Consumer:
    name: str
    reads: str
    needs: dict[str, str]
    """Each fact, with the attribute that holds it in the stub's result."""
    reader: Callable[[bytes], Any] | Program
    type: str = ""


@dataclass(frozen=True)
class Output:
    name: str
    version: str
    payload: Any = ABSENT
    file: str | None = None
    producer: Program | None = None
    adapt: str | None = None
    params: Object = field(default_factory=dict)
    facts: Object = field(default_factory=dict)
    expect: dict[str, Letter] = field(default_factory=dict)
    is_control: bool = False
    """It is wrong on purpose."""
    type: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    facts: Object
    outputs: list[Output]
    request: Any = ABSENT
    restated: dict[str, Object] = field(default_factory=dict)
    """By version, the facts that have another value there."""

    def output(self, name: str) -> Output:
        return next(output for output in self.outputs if output.name == name)

    def facts_for(self, version: str, output: Output) -> Object:
        """What a reader of the version should learn from the output."""
        own = output.facts if output.version == version else {}
        return self.facts | self.restated.get(version, {}) | own


@dataclass(frozen=True)
class Cell:
    contract: str
    case: str
    output: str
    consumer: str
    result: Letter
    expected: Letter
    reason: str
