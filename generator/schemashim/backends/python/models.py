"""A version's pydantic models. datamodel-code-generator writes those of the types that are new."""

import ast
import warnings
from collections import defaultdict
from typing import Any

from datamodel_code_generator import InputFileType, LiteralType, PythonVersion, generate

from schemashim.backends.python.annotations import annotation
from schemashim.backends.python.attributes import attribute_names
from schemashim.backends.python.syntax import docstring
from schemashim.ir.types import Type, referred
from schemashim.runtime.values import Object
from schemashim.source.settings import templates_folder

_DIGITS = "Digits"


def model_classes(
    types: list[Type], inherited: dict[str, list[str]], parents: dict[str, str]
) -> dict[str, str]:
    """The source of each class by its name.

    For each type with a base, `inherited` has the base's keys and `parents` its name in the module.
    """
    objects = {one.name: one for one in types if not one.is_value}
    attributes = {
        name: attribute_names([*inherited.get(name, ()), *(field.key for field in one.fields)])
        for name, one in objects.items()
    }
    # Types from elsewhere are only named, and what is written for them is left out.
    used = {
        name for one in objects.values() for field in one.fields for name in referred(field.outline)
    }
    definitions: Object = {
        name: {"type": "object", "properties": {"x": {}}} for name in sorted(used | {_DIGITS})
    }
    definitions |= {name: _schema(one, attributes[name]) for name, one in objects.items()}
    extras = {
        name: {
            "parent": parents.get(name, "Model"),
            "summary": _described(one.description),
            "remarks": {attributes[name][f.key]: _described(f.description) for f in one.fields},
            "aliases": {own: repr(key) for key, own in attributes[name].items() if own != key},
        }
        for name, one in objects.items()
    }
    classes = _generated(definitions, extras) if objects else {}
    values = {
        one.name: annotation(one.fields[0].outline, str, digits=_DIGITS)
        for one in types
        if one.is_value
    }
    return {name: classes[name] for name in objects} | {
        name: f"class {name}(ValueModel[{hint}]):\n    pass" for name, hint in values.items()
    }


def _schema(one: Type, attributes: dict[str, str]) -> Object:
    properties = {attributes[field.key]: _resolved(field.outline) for field in one.fields}
    required = [attributes[field.key] for field in one.fields if field.required]
    return {"type": "object", "properties": properties, "required": required}


def _described(description: str | None) -> str | None:
    return docstring(description, width=None) if description and description.strip() else None


def _resolved(outline: Any) -> Any:
    if not isinstance(outline, dict) or "enum" in outline:
        return [*map(_resolved, outline)] if isinstance(outline, list) else outline
    if "$ref" in outline or "x-digits" in outline:
        return {"$ref": f"#/$defs/{outline.get('$ref', _DIGITS)}"}
    return {key: _resolved(value) for key, value in outline.items()}


def _generated(definitions: Object, extras: dict[str, Object]) -> dict[str, str]:
    warnings.filterwarnings("ignore", "Jinja2 will become optional")  # We depend on it ourselves.
    source = generate(
        {"$defs": definitions},
        input_file_type=InputFileType.JsonSchema,
        target_python_version=PythonVersion.PY_311,
        enum_field_as_literal=LiteralType.All,
        custom_class_name_generator=str,
        custom_template_dir=templates_folder() / "models",
        extra_template_data=defaultdict(dict, extras),
        use_missing_sentinel=True,
        skip_root_model=True,
        allow_remote_refs=False,
        formatters=[],
    )
    lines = str(source).split("\n")
    classes = (node for node in ast.parse(str(source)).body if isinstance(node, ast.ClassDef))
    return {node.name: "\n".join(lines[node.lineno - 1 : node.end_lineno]) for node in classes}
