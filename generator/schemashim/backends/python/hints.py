"""The type hints of a model's fields, which datamodel-code-generator writes.

It takes time for each field that it sees, and a large API has some 50,000 fields of a few hundred
forms. So it gets each form once, with placeholders for the names of types.
"""

import json
import re
import warnings
from collections.abc import Sequence
from typing import Any

from schemashim.runtime.values import Object
from schemashim.source.memo import Memo
from schemashim.source.settings import templates_folder

DIGITS_HINT = "Digits"
_PLACEHOLDER = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\bType(\d+)\b""")
"""It matches whole string literals too, so that an enum's value is never taken for a name."""


def type_hints(outlines: Sequence[Object], memo: Memo) -> list[str]:
    if not outlines:
        return []
    names: list[dict[str, int]] = [{} for _ in outlines]
    forms = [json.dumps(_form(*pair)) for pair in zip(outlines, names, strict=True)]
    distinct = [*dict.fromkeys(forms)]
    hints = dict(zip(distinct, memo.call(_generated, distinct, max(map(len, names))), strict=True))
    return [_with_names(hints[form], [*own]) for form, own in zip(forms, names, strict=True)]


def _form(outline: Any, names: dict[str, int]) -> Any:
    """The outline with a placeholder for each type. `names` gets the number of each."""
    if isinstance(outline, list):
        return [_form(member, names) for member in outline]
    if not isinstance(outline, dict) or "enum" in outline:
        return outline
    if "$ref" in outline or "x-digits" in outline:
        number = names.setdefault(outline.get("$ref", DIGITS_HINT), len(names))
        return {"$ref": f"#/$defs/Type{number}"}
    return {key: _form(value, names) for key, value in outline.items()}


def _with_names(hint: str, names: list[str]) -> str:
    if not names:
        return hint
    return _PLACEHOLDER.sub(lambda found: names[int(found[1])] if found[1] else found[0], hint)


def _generated(forms: list[str], placeholders: int) -> list[str]:
    # It is slow to import, and often not needed.
    from datamodel_code_generator import InputFileType, LiteralType, PythonVersion, generate

    fields = {f"hint{index}": json.loads(form) for index, form in enumerate(forms)}
    definitions: Object = {
        f"Type{number}": {"type": "object", "properties": {"x": {}}}
        for number in range(placeholders)
    }
    definitions["Hints"] = {"type": "object", "properties": fields, "required": [*fields]}
    warnings.filterwarnings("ignore", "Jinja2 will become optional")  # We depend on it ourselves.
    source = generate(
        {"$defs": definitions},
        input_file_type=InputFileType.JsonSchema,
        target_python_version=PythonVersion.PY_311,
        enum_field_as_literal=LiteralType.All,
        custom_template_dir=templates_folder() / "models",
        skip_root_model=True,
        allow_remote_refs=False,
        formatters=[],
    )
    return re.findall(r"(?m)^    hint\d+: (.*)$", str(source))
