"""What the compiler tells a producer about a version, beside its schema."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DeprecatedField:
    path: str
    use: str | None = None
    removed_in: str | None = None
    varies: bool = False
    """Whether the field is in a union, a map or a recursion, where only the schema finds it."""
