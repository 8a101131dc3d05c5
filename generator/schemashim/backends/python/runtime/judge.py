"""The verdict on a payload under one schema."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cached_property
from gc import is_tracked
from importlib import import_module
from typing import Any, Generic, TypeVar

import jsonschema_rs

from schemashim.core.faults import Fault, fault_finder
from schemashim.core.validation import all_of, compile_schema, resolve
from schemashim.core.values import WRITTEN, Object, exact, mapped

from .copies import Copy
from .decoding import TEXT, decode_noting_decimals, with_floats
from .errors import ContractMismatch, InvalidJson, Unrepresentable, UnsupportedVersion
from .inputs import as_json, has_plain_types, is_json
from .sealing import sealed_schemas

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
        self._finders: dict[tuple[str, ...], Callable[[Any], Fault | None]] = {}
        self.check: Callable[[Any], Data] = self._check_first
        """Decode the payload if it is text, and return it if it is valid."""

    @cached_property
    def schema(self) -> Object:
        schema: Object = getattr(import_module(f"{self._package}.schema"), self._constant)
        return schema

    @cached_property
    def _sealed(self) -> list[Callable[[Any], bool]]:
        return [compile_schema(schema).is_valid for schema in sealed_schemas(self.schema)]

    def _check_first(self, payload: Any) -> Data:
        """Puts the quickest `check` in its own place: a closure, which costs less than a method."""
        if type(payload) is Checked:
            return payload.data  # type: ignore[no-any-return]
        if isinstance(payload, TEXT):  # Text needs no sealed schema, so none is built for it.
            return self.check_decoded(*decode_noting_decimals(payload))
        is_plain = self._sealed and not (self.retired or self.copies)
        passes = self._sealed[0] if is_plain else _never

        def check(payload: Any) -> Any:
            if type(payload) is dict:
                try:
                    # The collector ignores a dict of scalars, but never one with an `Enum` member.
                    if passes(payload) and (not is_tracked(payload) or has_plain_types(payload)):
                        return payload
                except ValueError:
                    pass
            elif type(payload) is Checked:
                return payload.data
            elif isinstance(payload, TEXT):
                return self.check_decoded(*decode_noting_decimals(payload))
            return self.check_data(payload)

        self.check = check
        return check(payload)  # type: ignore[no-any-return]

    def check_data(self, data: Any) -> Data:
        """As `check`, where a `str` is a JSON string and not JSON text."""
        self._require_live()
        if self._passes_sealed(data) and has_plain_types(data):
            return self._agreeing(data, None)
        data = as_json(data)
        return self._agreeing(data, self._fault_in_json(data))

    def check_decoded(self, data: Any, has_decimals: bool) -> Data:
        """Judge the numbers of a text as they were written, and give its fractions as floats."""
        self._require_live()
        if not has_decimals:
            return self.require_decoded(data)
        rounded = with_floats(data, keep_integers=False)
        self.require_decoded(data)
        if self._needs_integers(data):
            rounded = with_floats(data, keep_integers=True)
        return rounded  # type: ignore[no-any-return]

    def require_decoded(self, data: Any) -> Data:
        """As `require_valid`, and quicker, for what `decode_exact` gives: that is surely JSON."""
        return self._agreeing(data, self._fault_in_json(data))

    def require_valid(self, data: Any) -> Data:
        """Return JSON data if it is valid, with retirement left aside."""
        return self._agreeing(data, self._fault(data))

    def accept(self, result: Any) -> Data:
        """Return an adapter's result if this version can hold it."""
        try:
            fault = self._fault(result)
        except InvalidJson as error:
            fault = Fault(error.detail, error.path)
        written = WRITTEN.get(None)
        if written and not fault:
            result, fault = self._as_written(result, written)
        if fault:
            raise Unrepresentable(f"{self.title} cannot hold this: {fault.expected}", fault.path)
        return result  # type: ignore[no-any-return]

    def _as_written(self, result: Any, written: Mapping[int, Any]) -> tuple[Any, Fault | None]:
        """A float that was rounded from the text may have moved into an integer field."""
        met = {}

        def unrounded(value: Any) -> Any:
            if id(value) not in written:
                return value
            met[id(value)] = written[id(value)]
            return exact(value)

        as_written = mapped(result, unrounded)
        WRITTEN.set(met)  # So that the results of later payloads are not searched.
        if not met:
            return result, None
        if fault := self._fault_in_json(as_written):
            return result, fault
        if self._needs_integers(as_written):
            result = mapped(result, lambda value: _whole(value) if id(value) in met else value)
        return result, None

    def _needs_integers(self, data: Any) -> bool:
        """If fractions can stand in their places, no long number is in an integer field."""
        return not self.part("").is_valid(mapped(data, _with_fraction))

    def with_originals(self, data: Any) -> Any:
        """The data with each lone copy read as its original; the same object if there is none."""
        for copy in self.copies:
            data = copy.read(data)
        return data

    def part(self, *pointers: str) -> jsonschema_rs.Draft202012Validator:
        """The validator of the subschemas at these JSON Pointers together."""
        if pointers not in self._parts:
            self._parts[pointers] = compile_schema(self._joined(pointers))
        return self._parts[pointers]

    def fault_in_part(self, data: Any, *pointers: str) -> Fault | None:
        """The first fault of JSON data under the subschemas at these JSON Pointers."""
        if self.part(*pointers).is_valid(data):
            return None
        if pointers not in self._finders:
            self._finders[pointers] = fault_finder(self._joined(pointers))
        return self._finders[pointers](data) or Fault("the schema rejects this", "")

    def _joined(self, pointers: tuple[str, ...]) -> Object:
        if pointers == ("",):
            return self.schema
        return all_of(self.schema, [resolve(self.schema, pointer) for pointer in pointers])

    def _require_live(self) -> None:
        if self.retired:
            raise UnsupportedVersion(f"{self.title} is retired")

    def _agreeing(self, data: Any, fault: Fault | None) -> Data:
        if fault:
            raise ContractMismatch(f"{fault.expected} (in {self.title})", fault.path)
        for copy in self.copies:
            copy.require_agreement(data)
        return data  # type: ignore[no-any-return]

    def _passes_sealed(self, data: Any) -> bool:
        try:
            for passes in self._sealed:
                if passes(data):
                    return True
        except ValueError:
            pass  # Not JSON, as `as_json` goes on to say.
        return False

    def _fault(self, data: Any) -> Fault | None:
        if self._passes_sealed(data):
            return None
        return self._fault_in_json(data if is_json(data) else as_json(data))

    def _fault_in_json(self, data: Any) -> Fault | None:
        return self.fault_in_part(data, "")


def _with_fraction(value: Any) -> Any:
    """A long whole number, made a little larger and no longer whole."""
    is_whole = type(value) is Decimal and value.adjusted() < 309 and value == int(value)
    return Decimal(f"{int(value)}.5") if is_whole else value


def _whole(rounded: float) -> int | float:
    number = exact(rounded)
    return int(number) if number == int(number) else rounded


def _never(data: object) -> bool:
    return False
