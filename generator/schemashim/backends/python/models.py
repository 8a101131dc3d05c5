"""A version's pydantic models and TypedDicts.

datamodel-code-generator orders the outline's classes and writes their annotations, under stand-in
names. They are read back with libcst and given their real names, once for the models and once for
the TypedDicts, so that the two cannot disagree.
"""

import keyword
import re
from collections.abc import Iterator

import libcst as cst
from datamodel_code_generator import InputFileType, LiteralType, PythonVersion, generate

from schemashim.backends.python.outline import DIGITS_NAME, ModelClass, ModelField, Outline
from schemashim.backends.python.syntax import Code, docstring, indented
from schemashim.backends.templates import fill
from schemashim.contract.model import Contract, Version

Annotations = list[cst.BaseExpression]

_PRINTER = cst.Module([])
_USED_IN_ANNOTATIONS = {
    "bool",
    "dict",
    "float",
    "int",
    "list",
    "str",
    "Any",
    "Literal",
    "NotRequired",
}


def model_modules(contract: Contract, version: Version) -> dict[str, str]:
    outline = Outline(version.schema, contract.model_name(version))
    names = {f"Class{index}": model.name for index, model in enumerate(outline.classes)}
    classes = sorted(_annotated(outline), key=lambda found: found[0].is_value)
    dict_names = {stand_in: f"{name}Dict" for stand_in, name in names.items()} | {
        DIGITS_NAME: "str"
    }
    pending = set(dict_names.values()) - {"str"}
    dicts = []
    for model, annotations in classes:
        dicts.append(_typed_dict(model, annotations, dict_names, pending))
        pending.discard(f"{model.name}Dict")
    return {
        "models.py": fill(
            "version/models.py",
            contract=contract,
            version=version,
            classes=[_model(model, annotations, names) for model, annotations in classes],
            pointers={Code(model.name): model.pointers for model, _ in classes},
        ),
        "dicts.py": fill("version/dicts.py", contract=contract, version=version, classes=dicts),
    }


def _annotated(outline: Outline) -> Iterator[tuple[ModelClass, Annotations]]:
    """Each class with the annotations of its fields, after the classes that it uses."""
    classes = {f"Class{index}": model for index, model in enumerate(outline.classes)}
    members = {name: [field.outline for field in model.fields] for name, model in classes.items()}
    definitions = {
        name: {
            "type": "object",
            "properties": {f"f{index}": member for index, member in enumerate(outlines)},
            "required": [f"f{index}" for index in range(len(outlines))],
        }
        for name, outlines in (members | {DIGITS_NAME: [{"type": "string"}]}).items()
    }
    source = generate(
        {"$defs": definitions},
        input_file_type=InputFileType.JsonSchema,
        target_python_version=PythonVersion.PY_311,
        enum_field_as_literal=LiteralType.All,
        skip_root_model=True,
        allow_remote_refs=False,
        formatters=[],
    )
    for statement in cst.parse_module(str(source)).body:
        if isinstance(statement, cst.ClassDef) and statement.name.value in classes:
            lines = [
                line for line in statement.body.body if isinstance(line, cst.SimpleStatementLine)
            ]
            fields = [cst.ensure_type(line.body[0], cst.AnnAssign) for line in lines]
            yield classes[statement.name.value], [field.annotation.annotation for field in fields]


def _spelt(node: cst.BaseExpression, names: dict[str, str]) -> str:
    match node:
        case cst.Name(value=name):
            return names.get(name, name)
        case cst.BinaryOperation(left=left, right=right):
            return f"{_spelt(left, names)} | {_spelt(right, names)}"
        case cst.Subscript(value=generic, slice=elements):
            indices = (cst.ensure_type(element.slice, cst.Index).value for element in elements)
            return f"{_spelt(generic, names)}[{', '.join(_spelt(i, names) for i in indices)}]"
    return _PRINTER.code_for_node(node)


def _model(model: ModelClass, annotations: Annotations, names: dict[str, str]) -> str:
    hints = [_spelt(annotation, names) for annotation in annotations]
    if model.is_value:
        return f"class {model.name}(ValueModel[{hints[0]}]):\n    pass"
    lines = _described(model.description)
    for field, hint in zip(model.fields, hints, strict=True):
        lines += [_model_field(field, hint), *_described(field.description)]
    return "\n".join([f"class {model.name}(Model):", *indented(lines)])


def _model_field(field: ModelField, hint: str) -> str:
    alias = f"alias={field.key!r}" if field.attribute != field.key else None
    if field.required:
        return f"{field.attribute}: {hint}" + (f" = Field({alias})" if alias else "")
    if hint == "None" or hint.endswith(" | None"):
        hint = f"{hint.removesuffix('None')}ABSENT | None"
    else:
        hint += " | ABSENT"
    return f"{field.attribute}: {hint} = " + (
        f"Field(default=ABSENT, {alias})" if alias else "ABSENT"
    )


def _described(description: str | None) -> list[str]:
    return [docstring(description)] if description and description.strip() else []


def _typed_dict(
    model: ModelClass, annotations: Annotations, names: dict[str, str], pending: set[str]
) -> str:
    hints = {}
    for field, annotation in zip(model.fields, annotations, strict=True):
        hint = _spelt(annotation, names)
        if not pending.isdisjoint(re.findall(r"\w+", hint)):  # A forward reference.
            hint = repr(hint)
        hints[field.key] = hint if field.required else f"NotRequired[{hint}]"
    name = f"{model.name}Dict"
    if model.is_value:
        return f"{name}: TypeAlias = {hints['root']}"
    if all(map(_fits_class_syntax, hints)):
        fields = (f"{key}: {hint}" for key, hint in hints.items())
        return "\n".join([f"class {name}(TypedDict):", *indented(fields)])
    members = ", ".join(f"{key!r}: {hint}" for key, hint in hints.items())
    return f"{name} = TypedDict({name!r}, {{{members}}})"


def _fits_class_syntax(key: str) -> bool:
    is_name = key.isascii() and key.isidentifier() and not keyword.iskeyword(key)
    return (
        is_name
        and not key.startswith("__")
        and not key.endswith("Dict")
        and key not in _USED_IN_ANNOTATIONS
    )
