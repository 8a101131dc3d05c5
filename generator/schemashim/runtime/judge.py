"""The verdict on a payload under one schema."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, TypeVar

import jsonschema_rs

from .copies import Copy
from .decoding import decode, require_json
from .errors import ContractMismatch, InvalidJson, Unrepresentable, UnsupportedVersion
from .sealing import seal
from .validation import all_of, compile_schema, explain, resolve
from .values import Object

Data = TypeVar("Data")


class Checked(tuple[Any]):
    """Data that is already known to be valid, so that a chain of adapters validates once."""


class Judge(Generic[Data]):
    """Loads its schema and builds its validators when they are first needed."""

    def __init__(
        self,
        title: str,
        package: str,
        constant: str = "SCHEMA",
        *,
        copies: tuple[Copy, ...] = (),
        retired: bool = False,
    ) -> None:
        self.title = title
        self.copies = copies
        self.retired = retired
        self._package = package
        self._constant = constant
        self._parts: dict[tuple[str, ...], jsonschema_rs.Draft202012Validator] = {}
        self._passes_quickly: Callable[[object], bool] = self._prepare_quick_test

    @cached_property
    def schema(self) -> Object:
        schema: Object = getattr(import_module(f"{self._package}.schema"), self._constant)
        return schema

    def check(self, payload: Any) -> Data:
        """Decode the payload if it is text, and return it if it is valid."""
        if type(payload) is not dict:
            if type(payload) is Checked:
                return payload[0]  # type: ignore[no-any-return]
            if isinstance(payload, str | bytes | bytearray):
                payload = decode(payload)
        return self.check_data(payload)

    def check_data(self, data: Any) -> Data:
        """As `check`, where a `str` is a JSON string and not JSON text."""
        if self.retired:
            raise UnsupportedVersion(f"{self.title} is retired")
        return self.require_valid(data)

    def require_valid(self, data: Any) -> Data:
        if fault := self._fault(data):
            raise ContractMismatch(f"{fault[0]} (in {self.title})", fault[1])
        for copy in self.copies:
            copy.require_agreement(data)
        return data  # type: ignore[no-any-return]

    def accept(self, result: Any) -> Data:
        """Return an adapter's result if this version can hold it."""
        try:
            fault = self._fault(result)
        except InvalidJson as error:
            fault = error.detail, ""
        if fault:
            raise Unrepresentable(f"{self.title} cannot hold this: {fault[0]}", fault[1])
        return result  # type: ignore[no-any-return]

    def part(self, *pointers: str) -> jsonschema_rs.Draft202012Validator:
        """The validator of the subschemas at these JSON Pointers together."""
        if pointers not in self._parts:
            parts = [resolve(self.schema, pointer) for pointer in pointers]
            whole = pointers == ("",)
            self._parts[pointers] = compile_schema(
                parts[0] if whole else all_of(self.schema, parts)
            )
        return self._parts[pointers]

    def _prepare_quick_test(self, data: object) -> bool:
        twin = seal(self.schema)
        self._passes_quickly = compile_schema(twin).is_valid if twin else _never
        return self._passes_quickly(data)

    def _fault(self, data: Any) -> tuple[str, str] | None:
        try:
            if self._passes_quickly(data):
                return None
        except ValueError:
            pass  # Not JSON, as `require_json` goes on to say.
        require_json(data)
        return first_fault(self.part(""), data)


def first_fault(validator: jsonschema_rs.Draft202012Validator, data: Any) -> tuple[str, str] | None:
    """What was expected and where, or None if the data is valid."""
    try:
        validator.validate(data)
    except jsonschema_rs.ValidationError as error:
        return explain(error)
    return None


def _never(data: object) -> bool:
    return False
