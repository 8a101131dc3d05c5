"""The outline of a schema: its types alone, with a meaningful name for each kind of object."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from schemashim.compiler.linking.branches import discriminator
from schemashim.ir.types import Field, Type
from schemashim.runtime.message_names import is_message
from schemashim.runtime.validation import nodes
from schemashim.runtime.values import Object
from schemashim.schema.kinds import ALL_KINDS, DIGITS, Kinds, kind_of, type_names
from schemashim.schema.shape import Schema, Shape, Variant, union
from schemashim.source.limits import MAX_ANNOTATION_DEPTH, MAX_FORKS
from schemashim.source.names import RESERVED_TYPE_NAMES, Namespace, pascal_case, singular


def has_model(variant: Variant) -> bool:
    return "object" in variant.kinds and bool(variant.properties) and variant.constants is None


def is_one_object(shape: Shape) -> bool:
    """Whether the type of a root is an ordinary object, and not a wrapper of any value."""
    return shape.kinds == {"object"} and len(shape.variants) == 1 and has_model(shape.variants[0])


@dataclass(frozen=True)
class _Found:
    name: str
    source: Variant | Shape
    pointers: tuple[str, ...]
    is_parsed: bool


class Outline:
    def __init__(self, schema: Schema, version: str, root_name: str) -> None:
        self.root_name = root_name
        self._schema = schema
        self._version = version
        keys = {key for node in nodes(schema.document) for key in node.get("properties", ())}
        keys -= schema.document.get("properties", {}).keys() if schema.is_api else set()
        # A class named like an attribute would be hidden by it in annotations.
        self.namespace = Namespace(RESERVED_TYPE_NAMES | keys | {root_name})
        self._found: list[_Found] = []
        self._names: dict[Variant, str] = {}
        self._is_parsed = self._is_growing = True
        self.roots: dict[str, str] = {}
        """The type of the payload, under an empty key, or of each component of an API."""
        self.types: list[Type] = []
        if schema.is_api:
            self._add_api()
        else:
            self.roots[""] = self._root(schema.root, lambda: root_name, "")
            self._complete()
        self._is_growing = False
        self.of = cache(lambda shape: self._outline(shape, "", "", ()))

    def _add_api(self) -> None:
        """The components come first, so that they get the plain names."""
        messages = {}
        for name, reference in self._schema.document["properties"].items():
            pointer = reference["$ref"][1:]
            shape = self._schema.shape((pointer,))
            if is_message(name):
                messages[name] = shape, pointer
            else:
                claim = partial(self.namespace.claim_numbered, pascal_case(name))
                self.roots[name] = self._root(shape, claim, pointer)
        self._complete()
        self._is_parsed = False
        for name, (shape, pointer) in messages.items():
            claim = partial(self.namespace.claim_numbered, pascal_case(name.capitalize()))
            self._root(shape, claim, pointer)
        self._complete()

    def _root(self, shape: Shape, claim: Callable[[], str], pointer: str) -> str:
        if not is_one_object(shape):
            self._found.append(_Found(claim(), shape, (pointer,), self._is_parsed))
            return self._found[-1].name
        [variant] = shape.variants
        if variant not in self._names:
            self._names[variant] = claim()
            self._found.append(_Found(self._names[variant], variant, (pointer,), self._is_parsed))
        return self._names[variant]

    def _complete(self) -> None:
        while len(self.types) < len(self._found):  # A type refers to others, which join the list.
            found = self._found[len(self.types)]
            own = Type(found.name, self._version, (), found.pointers, is_parsed=found.is_parsed)
            if isinstance(found.source, Shape):
                stem = (
                    f"{found.name} value"
                    if self._schema.is_api
                    else found.name.rpartition("V")[0] or "Value"
                )
                outline = self._outline(
                    found.source, stem, "" if self._schema.is_api else "Root", ()
                )
                self.types.append(
                    replace(own, fields=(Field("root", outline, True),), is_value=True)
                )
                continue
            variant = found.source
            fields = tuple(
                Field(
                    key,
                    {} if key in variant.conditional else self._outline(shape, key, found.name, ()),
                    key in variant.required,
                    shape.annotation("description"),
                )
                for key, shape in variant.properties.items()
            )
            description = next(
                (n["description"] for n in variant.nodes if "description" in n), None
            )
            self.types.append(replace(own, fields=fields, description=description))

    def name_of(self, variant: Variant) -> str | None:
        return self._names.get(variant)

    def of_objects(self, variants: Iterable[Variant]) -> Object:
        names = dict.fromkeys(self._names.get(variant) for variant in variants) or {None: None}
        return _either([{"$ref": name} if name else {"type": "object"} for name in names])

    def _outline(
        self, shape: Shape | None, key: str, parent: str, passed: tuple[object, ...], forks: int = 0
    ) -> Object:
        is_too_long = len(passed) > MAX_ANNOTATION_DEPTH or forks > MAX_FORKS
        if shape is None or not shape.variants or shape.variants in passed or is_too_long:
            return {}
        if shape.kinds.isdisjoint(("object", "array")):
            return _either(_scalars(shape))
        if any(v.kinds == ALL_KINDS and not v.properties for v in shape.variants):
            return {}
        passed = (*passed, shape.variants)
        models = [variant for variant in shape.variants if has_model(variant)]
        labels = _Labels(models)
        choices = [self._reference(variant, labels, key, parent) for variant in models]
        maps = [variant for variant in shape.of_kind("object") if not has_model(variant)]
        arrays = shape.of_kind("array")
        around = singular(key), parent, passed, forks + bool(maps and arrays)
        if maps:
            values = self._outline(union(one.values for one in maps), *around)
            choices.append({"type": "object", "additionalProperties": values or True})
        if arrays:
            items = self._outline(union(one.items for one in arrays), *around)
            choices.append({"type": "array", "items": items})
        return _either(choices + _scalars(shape))

    def _reference(self, variant: Variant, labels: "_Labels", key: str, parent: str) -> Object:
        if variant not in self._names:
            if not self._is_growing:
                return {"type": "object"}
            own = pascal_case(key)
            candidates = [own, parent.replace(self.root_name, "") + own, parent + own]
            # In an API a bare name would go to whichever type came first, and so not last.
            candidates = candidates[2:] if self._schema.is_api else candidates
            if label := labels.of(variant):
                is_branch = len(labels.siblings) > 1 and not _definition(variant)
                candidates = [label + own * is_branch, parent + label, parent + label + own]
            name = self.namespace.claim_numbered(*candidates, _keyed(variant, candidates[-1]))
            self._names[variant] = name
            self._found.append(_Found(name, variant, variant.applied, self._is_parsed))
        return {"$ref": self._names[variant]}


def _either(choices: list[Object]) -> Object:
    return choices[0] if len(choices) == 1 else {"anyOf": choices}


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


def _scalars(shape: Shape) -> list[Object]:
    kinds = shape.kinds - {"object", "array"}
    choices: list[Object] = []
    if "string" in kinds and shape.digits:
        choices.append({"type": "string", DIGITS: shape.digits})
        kinds -= {"string"}
    listed = [value for value in shape.constants or () if kind_of(value) in kinds - {"null"}]
    if listed and {type(value) for value in listed} in ({str}, {int}, {str, int}):
        choices.append({"enum": list(dict.fromkeys(listed))})
        kinds &= {"null"}
    return [*choices, *_of_kinds(kinds)]


@cache
def _of_kinds(kinds: Kinds) -> list[Object]:
    names = type_names(kinds)
    return [{"type": name} for name in (["integer", *names] if "number" in names else names)]
