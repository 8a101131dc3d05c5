"""What a contract's generated tests hold its adapters and parsers to."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from schemashim.runtime.values import mapped


class Unknown(Enum):
    """In an example, a value that only running the adapter tells."""

    ANY_OR_NONE = auto()
    ANY_VALUE = auto()


def has_unknown(value: Any) -> bool:
    scalars: list[Any] = []
    mapped(value, scalars.append)
    return any(isinstance(one, Unknown) for one in scalars)


@dataclass(frozen=True)
class Promise:
    """What the rules and schemas say of one adapter, for any payload of one type."""

    source: str
    target: str
    kept: dict[str, str]
    """The values that pass through unchanged, by source and target path."""
    returning: tuple[str, ...] = ()
    """The source paths whose values survive a round trip, although others are lost."""
    converted: tuple[str, ...] = ()
    """The target paths of values that a converter or a condition handles, which must go back."""
    lossless: bool = False
    respells: tuple[str, ...] = ()
    rejects_with: tuple[str, ...] = ()
    """A payload may be rejected only if it has a value at one of these source paths."""
    may_reject_all: bool = False
    restores: bool = False
    """A client of the target can write its view back to a payload of the source."""
    type: str = ""
    splits: tuple[dict[str, Any], ...] = ()
    """The schemas of the source's branches that a hook splits. Nothing above holds for them."""
    omits: tuple[dict[str, Any], ...] = ()
    """Those of the branches whose payloads become none."""
    splits_back: tuple[dict[str, Any], ...] = ()
    """Those of the target's branches that a hook splits on the way back."""

    @property
    def has_round_trip(self) -> bool:
        return self.lossless or bool(self.returning)

    def __str__(self) -> str:
        return f"{self.type} {self.source}-to-{self.target}".lstrip()


@dataclass(frozen=True)
class Control:
    """A way to spoil a valid payload, after which its version must reject it."""

    version: str
    damage: str
    path: str

    def __str__(self) -> str:
        return f"{self.version}-{self.damage}-{self.path}"


@dataclass(frozen=True)
class Witness:
    """Two outputs of a case, and the paths at which the first must adapt to the second."""

    case: str
    source: str
    target: str
    paths: list[str]

    def __str__(self) -> str:
        return f"{self.case}-{self.source}-to-{self.target}"
