"""The outline of a version: its types alone, and which of them each shape has."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from schemashim.compiler.annotations import either, outline_of, reference
from schemashim.compiler.type_finding import FoundTypes, find_types
from schemashim.ir.types import Field, Type
from schemashim.runtime.values import Object
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.unions import Pointers
from schemashim.source.memo import Memo
from schemashim.source.names import Namespace


@dataclass(frozen=True)
class Outline:
    """An empty one calls each object a plain object."""

    root_name: str = ""
    types: list[Type] = field(default_factory=list)
    roots: dict[str, str] = field(default_factory=dict)
    """The type of the payload, under an empty key, or of each component of an API."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """By type, that of the subschemas which judge its values."""
    namespace: Namespace = field(default_factory=Namespace)
    names: dict[tuple[Pointers, Pointers], str] = field(default_factory=dict)

    def of(self, shape: Shape) -> Object:
        return outline_of(shape, lambda variants, _: [*map(self.name_of, variants)])

    def name_of(self, variant: Variant) -> str | None:
        return self.names.get((variant.applied, variant.maybe_applied))

    def of_objects(self, variants: Iterable[Variant]) -> Object:
        names = [*dict.fromkeys(map(self.name_of, variants))] or [None]
        return either([*map(reference, names)])


def outlined(schema: Schema, version: str, root_name: str, memo: Memo) -> Outline:
    found: FoundTypes = memo.call(find_types, schema.document, schema.is_api, root_name)
    types = [_type(version, one) for one in found["types"]]
    return Outline(
        root_name,
        types,
        found["roots"],
        found["fingerprints"],
        Namespace([*found["reserved"], *(one.name for one in types)]),
        {(tuple(always), tuple(maybe)): name for always, maybe, name in found["objects"]},
    )


def _type(version: str, found: Object) -> Type:
    fields = tuple(Field(*one) for one in found["fields"])
    arguments: Object = found | {"fields": fields, "pointers": tuple(found["pointers"])}
    return Type(version=version, **arguments)
