"""What a contract's generated tests declare, for the suite to check."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Promise:
    """What the migration notes say of one adapter."""

    source: str
    target: str
    kept: dict[str, str] = field(default_factory=dict)
    """The values that pass through unchanged, by source and target path."""
    lossless: bool = False
    respells: tuple[str, ...] = ()
    may_reject: bool = False
    may_reject_all: bool = False
    type: str = ""

    def __str__(self) -> str:
        return f"{self.type} {self.source}-to-{self.target}".lstrip()


@dataclass(frozen=True)
class Control:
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
