"""The verdict on a payload under one schema."""

from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from gc import is_tracked
from typing import Any, Generic, TypeVar

import jsonschema_rs

from schemashim.core.errors import ContractMismatch, UnsupportedVersion
from schemashim.core.faults import Fault, fault_finder
from schemashim.core.validation import all_of, compile_schema, resolve
from schemashim.core.values import Object, mapped

from .copies import Copy
from .decoding import TEXT, decode_noting_decimals, with_floats
from .inputs import as_json, has_plain_types, is_json
from .sealing import sealed_schemas

Data = TypeVar("Data")


class Judge(Generic[Data]):
    """Loads its schema and builds its validators when they are first needed."""

    def __init__(
        self,
        title: str,
        load: Callable[[], Object],
        *,
        copies: tuple[Copy, ...] = (),
        retired: bool = False,
    ) -> None:
        self.title = title
        self.copies = copies
        self.retired = retired
        self._load = load
        self._parts: dict[tuple[str, ...], jsonschema_rs.Draft202012Validator] = {}
        self._finders: dict[tuple[str, ...], Callable[[Any], Fault | None]] = {}
        self.check: Callable[[Any], Data] = self._check_first
        """Decode the payload if it is text, and return it if it is valid."""

    @cached_property
    def schema(self) -> Object:
        return self._load()

    @cached_property
    def _sealed(self) -> list[Callable[[Any], bool]]:
        return [compile_schema(schema).is_valid for schema in sealed_schemas(self.schema)]

    @cached_property
    def _is_valid(self) -> Callable[[Any], bool]:
        return self.part("").is_valid

    def _check_first(self, payload: Any) -> Data:
        """Puts the quickest `check` in its own place: a closure, which costs less than a method."""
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
        if not self.copies and self._is_valid(data):
            return data  # type: ignore[no-any-return]
        return self._agreeing(data, self._fault_in_json(data))

    def require_valid(self, data: Any) -> Data:
        """Return JSON data if it is valid, with retirement left aside."""
        return self._agreeing(data, self._fault(data))

    def _needs_integers(self, data: Any) -> bool:
        """If fractions can stand in their places, no long number is in an integer field."""
        return not self._is_valid(mapped(data, _with_fraction))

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


def _never(data: object) -> bool:
    return False
