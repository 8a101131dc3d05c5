"""What a contract's generated tests hold its adapters and parsers to."""

from dataclasses import dataclass, field

from schemashim.runtime.values import Object


@dataclass(frozen=True)
class Promise:
    """What the migration notes say of one adapter, for one type."""

    source: str
    target: str
    kept: dict[str, str]
    """The values that pass through unchanged, by source and target path."""
    unless_unfit: dict[str, str] = field(default_factory=dict)
    """As `kept`, but each may be left out, or give way to one of `stand_ins`."""
    stand_ins: tuple[object, ...] = ()
    defaults: Object = field(default_factory=dict)
    """By target path, the value of each field for which the source has none."""
    filled: tuple[str, ...] = ()
    """The target paths that always get a value."""
    removed: tuple[str, ...] = ()
    """The target paths that never have one."""
    returning: tuple[str, ...] = ()
    """The source paths whose values survive a round trip, although others are lost."""
    converted: tuple[str, ...] = ()
    """The target paths of values that a converter or a condition handles, which must go back."""
    lossless: bool = False
    respells: tuple[str, ...] = ()
    may_reject: bool = False
    may_reject_all: bool = False
    restores: bool = False
    """A client of the target can write its view back to a payload of the source."""
    type: str = ""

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
