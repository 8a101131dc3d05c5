"""Values in a rule that are known only when an adapter runs."""

from dataclasses import dataclass

from schemashim.schema.paths import FieldPath


@dataclass(frozen=True)
class Param:
    """`{param: name}`: a keyword argument of the adapter."""

    name: str


@dataclass(frozen=True)
class Sibling:
    """`{from: path}`: another field's value."""

    path: FieldPath
