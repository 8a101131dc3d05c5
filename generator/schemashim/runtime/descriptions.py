"""What the compiler tells a producer about a version, beside its schema."""

from dataclasses import dataclass, field

from .values import Object


@dataclass(frozen=True)
class DeprecatedField:
    path: str
    use: str | None = None
    removed_in: str | None = None
    varies: bool = False
    """It lies in a union, a map or a recursion, so the schema must tell where it is."""


@dataclass(frozen=True)
class Message:
    """How a request or response of an API is written in HTTP."""

    media_types: tuple[str, ...] = ()
    """Those of its JSON body."""
    has_other_body: bool = False
    query: dict[str, tuple[str, bool]] = field(default_factory=dict)
    """Each parameter's `style` and `explode`."""
    header: dict[str, tuple[str, bool]] = field(default_factory=dict)
    path: Object = field(default_factory=dict)
    """Each parameter's schema."""
