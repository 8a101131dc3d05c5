"""Finds the types of a schema, with a meaningful name for each kind of object."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypedDict

from schemashim.compiler.annotations import has_model, outline_of
from schemashim.compiler.linking.branches import discriminator
from schemashim.runtime.message_names import is_message
from schemashim.runtime.values import Object
from schemashim.schema.kinds import kinds_allowed
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.unions import Pointers
from schemashim.source.names import RESERVED_TYPE_NAMES, Namespace, pascal_case


class FoundTypes(TypedDict):
    """Plain JSON, so that a later build can reuse it."""

    types: list[Object]
    """The arguments of each `Type`."""
    roots: dict[str, str]
    objects: list[list[Any]]
    """The `applied` and `maybe_applied` pointers of each variant that has a type, and its name."""
    fingerprints: dict[str, str]
    reserved: list[str]


def find_types(document: Object, is_api: bool, root_name: str) -> FoundTypes:
    # Later stages open few of the shapes, so the many that are made here are not kept.
    schema = _SchemaOfTypes(document, is_api=is_api)
    found = _Finder(schema, root_name).result()
    schema.forget_shapes()
    return found


class _SchemaOfTypes(Schema):
    """Scalars that are written alike share one shape, since only objects are named by place."""

    def __init__(self, document: Object, *, is_api: bool) -> None:
        super().__init__(document, {}, is_api=is_api)
        self._scalars: dict[str, Shape] = {}

    def shape(self, *options: Pointers) -> Shape:
        match options:
            case [[pointer]] if _is_scalar(node := self.node(pointer)):
                if (text := repr(node)) not in self._scalars:
                    self._scalars[text] = super().shape(*options)
                return self._scalars[text]
        return super().shape(*options)


def _is_scalar(node: Object) -> bool:
    return kinds_allowed(node).isdisjoint(("object", "array"))


def _is_one_object(shape: Shape) -> bool:
    """Whether the type of a root is an ordinary object, and not a wrapper of any value."""
    return shape.kinds == {"object"} and len(shape.variants) == 1 and has_model(shape.variants[0])


@dataclass(frozen=True)
class _Found:
    name: str
    source: Variant | Shape
    pointers: tuple[str, ...]
    is_parsed: bool


class _Finder:
    def __init__(self, schema: Schema, root_name: str) -> None:
        self._root_name = root_name
        self._schema = schema
        keys = {key for node in schema.all_nodes() for key in node.get("properties", ())}
        keys -= schema.document.get("properties", {}).keys() if schema.is_api else set()
        # A class named like an attribute would be hidden by it in annotations.
        self._reserved = sorted(RESERVED_TYPE_NAMES | keys | {root_name})
        self._namespace = Namespace(self._reserved)
        self._found: list[_Found] = []
        self._names: dict[Variant, str] = {}
        self._is_parsed = True
        self._roots: dict[str, str] = {}
        self._types: list[Object] = []

    def result(self) -> FoundTypes:
        schema = self._schema
        if schema.is_api:
            self._add_api()
        else:
            self._roots[""] = self._root(schema.root, lambda: self._root_name, "")
            self._complete()
        return FoundTypes(
            types=self._types,
            roots=self._roots,
            objects=[[one.applied, one.maybe_applied, name] for one, name in self._names.items()],
            fingerprints={one.name: schema.fingerprint(one.pointers) for one in self._found},
            reserved=self._reserved,
        )

    def _add_api(self) -> None:
        """The components come first, so that they get the plain names."""
        messages = {}
        for name, reference in self._schema.document["properties"].items():
            pointer = reference["$ref"][1:]
            shape = self._schema.shape((pointer,))
            if is_message(name):
                messages[name] = shape, pointer
            else:
                claim = partial(self._namespace.claim_numbered, pascal_case(name))
                self._roots[name] = self._root(shape, claim, pointer)
        self._complete()
        self._is_parsed = False
        for name, (shape, pointer) in messages.items():
            claim = partial(self._namespace.claim_numbered, pascal_case(name.capitalize()))
            self._root(shape, claim, pointer)
        self._complete()

    def _root(self, shape: Shape, claim: Callable[[], str], pointer: str) -> str:
        if not _is_one_object(shape):
            self._found.append(_Found(claim(), shape, (pointer,), self._is_parsed))
            return self._found[-1].name
        [variant] = shape.variants
        if variant not in self._names:
            self._names[variant] = claim()
            self._found.append(_Found(self._names[variant], variant, (pointer,), self._is_parsed))
        return self._names[variant]

    def _complete(self) -> None:
        while len(self._types) < len(self._found):  # A type refers to others, which join the list.
            found = self._found[len(self._types)]
            own = {"name": found.name, "pointers": found.pointers, "is_parsed": found.is_parsed}
            if isinstance(found.source, Shape):
                self._types.append(own | self._value(found.name, found.source))
            else:
                self._types.append(own | self._object(found.name, found.source))

    def _value(self, name: str, shape: Shape) -> Object:
        if self._schema.is_api:
            stem, parent = f"{name} value", ""
        else:
            stem, parent = name.rpartition("V")[0] or "Value", "Root"
        outline = outline_of(shape, partial(self._named, parent), stem)
        return {"fields": [("root", outline, True)], "is_value": True}

    def _object(self, name: str, variant: Variant) -> Object:
        namer, required = partial(self._named, name), set(variant.required)
        fields = [
            (
                key,
                {} if key in variant.conditional else outline_of(shape, namer, key),
                key in required,
                shape.annotation("description"),
            )
            for key, shape in variant.properties.items()
        ]
        description = next((n["description"] for n in variant.nodes if "description" in n), None)
        return {"fields": fields, "description": description}

    def _named(self, parent: str, variants: list[Variant], key: str) -> list[str | None]:
        labels = _Labels(variants)
        for variant in variants:
            if variant not in self._names:
                name = self._names[variant] = self._new_name(variant, labels, key, parent)
                self._found.append(_Found(name, variant, variant.applied, self._is_parsed))
        return [self._names[variant] for variant in variants]

    def _new_name(self, variant: Variant, labels: "_Labels", key: str, parent: str) -> str:
        own = pascal_case(key)
        candidates = [own, parent.replace(self._root_name, "") + own, parent + own]
        # In an API a bare name would go to whichever type came first, and so not last.
        candidates = candidates[2:] if self._schema.is_api else candidates
        if label := labels.of(variant):
            is_branch = len(labels.siblings) > 1 and not _definition(variant)
            candidates = [label + own * is_branch, parent + label, parent + label + own]
        return self._namespace.claim_numbered(*candidates, _keyed(variant, candidates[-1]))


def _definition(variant: Variant) -> str | None:
    named = variant.definitions
    # Its own: not that of a union which leads to it, nor that of a base.
    own = [at for at in named if not {"oneOf", "anyOf"} & variant.schema.node(at).keys()]
    return own[0].removeprefix("/$defs/") if own else None


class _Labels:
    """Words that tell the objects of one union apart."""

    def __init__(self, siblings: list[Variant]) -> None:
        self.siblings = siblings

    @cached_property
    def _names(self) -> Counter[str | None]:
        return Counter(map(_definition, self.siblings))

    @cached_property
    def _tag(self) -> str | None:
        return discriminator(self.siblings)

    @cached_property
    def _shared(self) -> set[str]:
        return set.intersection(*(set(sibling.properties) for sibling in self.siblings))

    def of(self, variant: Variant) -> str | None:
        name = _definition(variant)
        if len(self.siblings) > 1 and (name is None or self._names[name] > 1):
            keys = (*variant.required, *variant.properties)
            name = (
                str((variant.properties[self._tag].constants or [""])[0])
                if self._tag
                else next((key for key in keys if key not in self._shared), None)
            )
        return pascal_case(name) if name else None


def _keyed(variant: Variant, stem: str) -> str:
    return f"{stem}With{pascal_case(next(iter(variant.properties)))}"
