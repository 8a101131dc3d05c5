"""What the compiler tells a producer about a version, beside its schema."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DeprecatedField:
    path: str
    use: str | None = None
    removed_in: str | None = None
    varies: bool = False
    """It lies in a union, a map or a recursion, so the schema must tell where it is."""
