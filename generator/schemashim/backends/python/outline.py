"""The outline of a schema: its types alone, with a meaningful name for each kind of object."""

from dataclasses import dataclass

from pydantic import BaseModel

from schemashim.compiler.linking.pairing import discriminator
from schemashim.core.values import Object
from schemashim.schema.kinds import ALL_KINDS, kind_of, type_names
from schemashim.schema.shape import Schema, Shape, union
from schemashim.schema.variant import Variant
from schemashim.schema.walk import nodes
from schemashim.source.names import Namespace, pascal_case, singular

DIGITS_NAME = "Digits"
_IMPORTED = {
    "ABSENT", "MISSING", "Any", "Literal", "Field", "Model", "ValueModel", "BaseModel", "Config",
    "RootModel", "Typed", "TypedDict", "None", "True", "False", DIGITS_NAME, "VERSION",
}  # fmt: skip
_NOT_ATTRIBUTES = _IMPORTED | {"bool", "dict", "float", "int", "list", "str"}
_NOT_ATTRIBUTES |= {*dir(BaseModel), *dir(type(BaseModel))}


def attribute_names(variant: Variant) -> dict[str, str]:
    """The attribute of a model for each key of the payload."""
    return Namespace(_NOT_ATTRIBUTES).claim_all(variant.properties)


def has_model(variant: Variant) -> bool:
    return "object" in variant.kinds and bool(variant.properties) and variant.constants is None


def is_one_object(shape: Shape) -> bool:
    """Whether the root's model is an ordinary one, and not a `ValueModel`."""
    return shape.kinds == {"object"} and len(shape.variants) == 1 and has_model(shape.variants[0])


@dataclass(frozen=True)
class ModelField:
    key: str
    attribute: str
    required: bool
    description: str | None
    outline: Object


@dataclass(frozen=True)
class ModelClass:
    name: str
    fields: list[ModelField]
    pointers: list[str]
    """The subschemas that judge it."""
    description: str | None = None
    is_value: bool = False


class Outline:
    """References in the outlines of fields are `#/$defs/ClassN`, by the index in `classes`."""

    def __init__(self, schema: Schema, root_name: str) -> None:
        self._root_name = root_name
        keys = {key for node in nodes(schema.document) for key in node.get("properties", ())}
        # A class named like an attribute would be hidden by it in annotations.
        self._namespace = Namespace(_IMPORTED | keys | {root_name})
        self._found: list[tuple[Variant, str]] = []
        self._indices: dict[Variant, int] = {}
        root = schema.root
        if is_one_object(root):
            self._indices[root.variants[0]] = 0
            self.classes = [self._class(root.variants[0], root_name, [""])]
        else:
            outline = self._type(root, root_name.rpartition("V")[0] or "Value", "Root", ())
            field = ModelField("root", "root", True, None, outline)
            self.classes = [ModelClass(root_name, [field], [""], is_value=True)]
        for variant, name in self._found:  # The list grows as classes refer to others.
            self.classes.append(self._class(variant, name, list(variant.applied)))

    def name_of(self, variant: Variant) -> str | None:
        return self.classes[self._indices[variant]].name if variant in self._indices else None

    def _class(self, variant: Variant, name: str, pointers: list[str]) -> ModelClass:
        attributes = attribute_names(variant)
        fields = [
            ModelField(
                key,
                attributes[key],
                key in variant.required,
                shape.annotation("description"),
                {} if key in variant.conditional else self._type(shape, key, name, ()),
            )
            for key, shape in variant.properties.items()
        ]
        description = next((n["description"] for n in variant.nodes if "description" in n), None)
        return ModelClass(name, fields, pointers, description)

    def _type(
        self, shape: Shape | None, key: str, parent: str, passed: tuple[object, ...]
    ) -> Object:
        if shape is None or not shape.variants or shape.variants in passed:
            return {}
        if any(v.kinds == ALL_KINDS and not v.properties for v in shape.variants):
            return {}
        passed = (*passed, shape.variants)
        models = [variant for variant in shape.variants if has_model(variant)]
        choices: list[Object] = [
            self._reference(variant, models, key, parent) for variant in models
        ]
        if maps := [variant for variant in shape.of_kind("object") if variant not in models]:
            values = self._type(union(v.values for v in maps), singular(key), parent, passed)
            choices.append({"type": "object", "additionalProperties": values or True})
        if arrays := shape.of_kind("array"):
            items = self._type(union(v.items for v in arrays), singular(key), parent, passed)
            choices.append({"type": "array", "items": items})
        choices += _scalars(shape)
        return choices[0] if len(choices) == 1 else {"anyOf": choices}

    def _reference(
        self, variant: Variant, siblings: list[Variant], key: str, parent: str
    ) -> Object:
        if variant not in self._indices:
            own = pascal_case(key)
            candidates = [own, parent.replace(self._root_name, "") + own, parent + own]
            if label := _label(variant, siblings):
                is_branch = len(siblings) > 1 and not _definition(variant)
                candidates = [label + own * is_branch, parent + label, parent + label + own]
            name = self._namespace.claim(*candidates, _keyed(variant, candidates[-1]))
            self._found.append((variant, name))
            self._indices[variant] = len(self._found)
        return {"$ref": f"#/$defs/Class{self._indices[variant]}"}


def _definition(variant: Variant) -> str | None:
    named = variant.definitions
    # Its own: not that of a union which leads to it, nor that of a base.
    own = [at for at in named if not {"oneOf", "anyOf"} & variant.schema.node(at).keys()]
    return own[0].removeprefix("/$defs/") if own else None


def _label(variant: Variant, siblings: list[Variant]) -> str | None:
    if len(siblings) == 1:
        name = _definition(variant)
    elif (name := _definition(variant)) is None or sum(
        _definition(v) == name for v in siblings
    ) > 1:
        tag = discriminator(siblings)
        shared = set.intersection(*(set(sibling.properties) for sibling in siblings))
        distinct = [key for key in (*variant.required, *variant.properties) if key not in shared]
        name = (
            str((variant.properties[tag].constants or [""])[0])
            if tag
            else next(iter(distinct), None)
        )
    return pascal_case(name) if name else None


def _keyed(variant: Variant, stem: str) -> str:
    return f"{stem}With{pascal_case(next(iter(variant.properties)))}"


def _scalars(shape: Shape) -> list[Object]:
    kinds = shape.kinds - {"object", "array"}
    choices: list[Object] = []
    if "string" in kinds and shape.digits:
        choices.append({"$ref": f"#/$defs/{DIGITS_NAME}"})
        kinds -= {"string"}
    listed = [value for value in shape.constants or () if kind_of(value) in kinds - {"null"}]
    if listed and {type(value) for value in listed} in ({str}, {int}, {str, int}):
        choices.append({"enum": list(dict.fromkeys(listed))})
        kinds &= {"null"}
    names = type_names(kinds)
    return choices + [{"type": name} for name in ["integer"] * ("number" in names) + names]
