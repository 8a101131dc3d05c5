"""The verdict on a payload under one schema."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, TypeVar

import jsonschema_rs

from schemashim.core.validation import Fault, all_of, compile_schema, first_fault, resolve
from schemashim.core.values import Object

from .copies import Copy
from .decoding import TEXT, decode, require_json
from .errors import ContractMismatch, InvalidJson, Unrepresentable, UnsupportedVersion
from .sealing import twins

Data = TypeVar("Data")


class Checked:
    """Data that is already known to be valid, so that a chain of adapters validates once."""

    __slots__ = ("data",)

    def __init__(self, data: Any) -> None:
        self.data = data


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
        self.check: Callable[[Any], Data] = self._check_first
        """Decode the payload if it is text, and return it if it is valid."""

    @cached_property
    def schema(self) -> Object:
        schema: Object = getattr(import_module(f"{self._package}.schema"), self._constant)
        return schema

    @cached_property
    def _twins(self) -> list[Callable[[Any], bool]]:
        return [compile_schema(twin).is_valid for twin in twins(self.schema)]

    def _check_first(self, payload: Any) -> Data:
        """Puts the quickest `check` in its own place: a closure, which costs less than a method."""
        if type(payload) is Checked:
            return payload.data  # type: ignore[no-any-return]
        is_plain = self._twins and not (self.retired or self.copies)
        passes, check_data = self._twins[0] if is_plain else _never, self.check_data

        def check(payload: Any) -> Any:
            if type(payload) is dict:
                try:
                    if passes(payload):
                        return payload
                except ValueError:
                    pass
            elif type(payload) is Checked:
                return payload.data
            return check_data(decode(payload) if isinstance(payload, TEXT) else payload)

        # A guard stands for the version's own schema, which its readers' are no stricter than.
        guarded = getattr(import_module(f"{self._package}.schema"), "guarded", None)
        self.check = guarded(check) if guarded and is_plain else check
        data: Data = self.check(payload)
        return data

    def check_data(self, data: Any) -> Data:
        """As `check`, where a `str` is a JSON string and not JSON text."""
        if self.retired:
            raise UnsupportedVersion(f"{self.title} is retired")
        return self.require_valid(data)

    def require_valid(self, data: Any) -> Data:
        """As `check_data`, with retirement left aside."""
        if fault := self._fault(data):
            raise ContractMismatch(f"{fault.expected} (in {self.title})", fault.path)
        for copy in self.copies:
            copy.require_agreement(data)
        return data  # type: ignore[no-any-return]

    def accept(self, result: Any) -> Data:
        """Return an adapter's result if this version can hold it."""
        try:
            fault = self._fault(result)
        except InvalidJson as error:
            fault = Fault(error.detail, "")
        if fault:
            raise Unrepresentable(f"{self.title} cannot hold this: {fault.expected}", fault.path)
        return result  # type: ignore[no-any-return]

    def with_originals(self, data: Any) -> Any:
        """The data with each lone copy read as its original; the same object if there is none."""
        for copy in self.copies:
            data = copy.read(data)
        return data

    def part(self, *pointers: str) -> jsonschema_rs.Draft202012Validator:
        """The validator of the subschemas at these JSON Pointers together."""
        if pointers not in self._parts:
            parts = [resolve(self.schema, pointer) for pointer in pointers]
            whole = self.schema if pointers == ("",) else all_of(self.schema, parts)
            self._parts[pointers] = compile_schema(whole)
        return self._parts[pointers]

    def _fault(self, data: Any) -> Fault | None:
        try:
            for passes in self._twins:
                if passes(data):
                    return None
        except ValueError:
            pass  # Not JSON, as `require_json` goes on to say.
        return self._fault_in_full(data)

    def _fault_in_full(self, data: Any) -> Fault | None:
        require_json(data)
        return first_fault(self.part(""), data)


def _never(data: object) -> bool:
    return False
