"""Validates parts of the contract file, and turns each fault into a refusal at its position."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from schemashim.contract.spec import Spec
from schemashim.source.documents import Pointer, SourceDocument
from schemashim.source.findings import Code, Findings, Position, Refused, nearest, refusal, suggest

Model = TypeVar("Model", bound=Spec)

_EXPECTED = {
    "string_type": "text",
    "string_too_short": "text",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "keys and values",
    "model_type": "keys and values",
    "too_short": "at least one item",
}


@dataclass(frozen=True)
class Cursor:
    """A place in the contract file."""

    document: SourceDocument
    findings: Findings
    refusals: list[Pointer] = field(default_factory=list)
    """The pointers at which something was refused. All the cursors of a file share this list."""
    pointer: Pointer = ()
    of_key: bool = False

    def __truediv__(self, token: str | int) -> "Cursor":
        return replace(self, pointer=(*self.pointer, token), of_key=False)

    @property
    def position(self) -> Position:
        return self.document.position(self.pointer, of_key=self.of_key)

    @property
    def at_key(self) -> "Cursor":
        return replace(self, of_key=True)

    def refuse(self, message: str, mend: str, code: Code = "invalid_spec") -> None:
        self.absorb(refusal(self.position, code, message, mend))

    def refused_under(self, section: str) -> frozenset[str]:
        """The names in a top-level section under which something has been refused."""
        return frozenset(str(p[1]) for p in self.refusals if len(p) > 1 and p[0] == section)

    def absorb(self, refused: Refused) -> None:
        self.refusals.append(self.pointer)
        self.findings.extend(refused.findings)

    def read(self, model: type[Model], data: Any) -> Model | None:
        """Validate data, or refuse it and return None. A misspelt key does not stop the reading."""
        try:
            return model.model_validate(self._known_keys(model, data))
        except ValidationError as error:
            for fault in error.errors():
                self._refuse_fault(fault)
        except Refused as refused:
            self.absorb(refused)
        return None

    def _known_keys(self, model: type[Spec], data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = {info.alias or name: info for name, info in model.model_fields.items()}
        known = {}
        for typed, value in data.items():
            key = typed if typed in fields else nearest(typed, fields.keys() - data.keys())
            if key != typed:
                (self / typed).at_key.refuse(f"unknown key {typed}", suggest(typed, fields))
            # In YAML an empty section, such as a bare `rules:`, is null.
            if key and not (value is None and fields[key].default in ([], {})):
                known[key] = (self / typed)._known_keys_inside(fields[key].annotation, value)
        return known

    def _known_keys_inside(self, annotation: Any, value: Any) -> Any:
        if isinstance(annotation, type) and issubclass(annotation, Spec):
            return self._known_keys(annotation, value)
        arguments = get_args(annotation)
        if arguments[:1] == (str,) and isinstance(value, dict):
            return {k: (self / k)._known_keys_inside(arguments[1], v) for k, v in value.items()}
        return self._known_keys_inside(arguments[0], value) if arguments else value

    def _refuse_fault(self, fault: ErrorDetails) -> None:
        place = replace(self, pointer=(*self.pointer, *fault["loc"]))
        name = next((token for token in reversed(place.pointer) if isinstance(token, str)), "")
        if fault["type"] == "missing":
            place.refuse(f"the key {name} is missing", f"Add `{name}:` here.")
            return
        wanted = _EXPECTED.get(fault["type"]) or (
            fault["msg"].removeprefix("Input should be ").removeprefix("expected ")
        )
        mend = "Quote it if it is meant as text." if wanted == "text" else "Correct the value."
        place.refuse(f"{name or 'the contract'}: expected {wanted}", mend)
