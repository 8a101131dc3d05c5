"""Validates payloads against one schema."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from .copies import Copy
from .decoding import TEXT, decode_noting_decimals, with_floats
from .errors import ContractMismatch, UnsupportedVersion
from .faults import Fault, fault_finder
from .inputs import as_json, has_plain_types
from .sealing import sealed_schemas
from .validation import all_of, compile_schema, resolve
from .values import Object, mapped

Data = TypeVar("Data")


class Judge(Generic[Data]):
    """Loads its schema and builds its validators when they are first needed."""

    copies: tuple[Copy, ...] = ()

    def __init__(self, title: str, load: Callable[[], Object], retired: bool = False) -> None:
        self.title = title
        self.retired = retired
        self._load = load
        self.part = cache(lambda *pointers: compile_schema(self._joined(pointers)))
        """The validator of the subschemas at these JSON Pointers together."""
        self.find_fault = cache(lambda *pointers: fault_finder(self._joined(pointers)))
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
        """Replace `check` with a faster closure on the first call, and run that."""
        if isinstance(payload, TEXT):  # Text needs no sealed schema, so none is built for it.
            return self.check_decoded(*decode_noting_decimals(payload))
        passes = self._sealed[0] if self._sealed and not self.retired else None
        passes = None if self.copies else passes

        def check(payload: Any) -> Any:
            if passes and type(payload) is dict:
                try:
                    # The validator lets an `Enum` member pass, so the types are checked too.
                    if passes(payload) and has_plain_types(payload):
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
        return self.require_valid(data)

    def check_decoded(self, data: Any, has_decimals: bool) -> Data:
        """Validate the exact numbers from a JSON text, and return the data with floats."""
        self._require_live()
        if not has_decimals:
            return self.require_decoded(data)
        rounded = with_floats(data, keep_integers=False)
        self.require_decoded(data)
        # If the data stays valid with a fraction in each long number, none is in an integer field.
        needs_integers = not self._is_valid(mapped(data, _with_fraction))
        return with_floats(data, keep_integers=True) if needs_integers else rounded  # type: ignore[no-any-return]

    def require_valid(self, data: Any) -> Data:
        """Like `check_data`, but also for a retired version."""
        try:
            is_sealed = any(passes(data) for passes in self._sealed) and has_plain_types(data)
        except ValueError:
            is_sealed = False  # `as_json` reports the error below.
        if not is_sealed:
            return self.require_decoded(as_json(data))
        self._require_agreement(data)
        return data  # type: ignore[no-any-return]

    def require_decoded(self, data: Any) -> Data:
        """As `require_valid`, and quicker, for data that is surely JSON."""
        if not self._is_valid(data):
            expected, path = self._explained(data)
            raise ContractMismatch(f"{expected} (in {self.title})", path)
        self._require_agreement(data)
        return data  # type: ignore[no-any-return]

    def _explained(self, data: Any) -> Fault:
        return self.find_fault("")(data)

    def _require_agreement(self, data: Any) -> None:
        for copy in self.copies:
            copy.require_agreement(data)

    def with_originals(self, data: Any) -> Any:
        """Fill in each original of which the data has only the copy, or return `data` itself."""
        for copy in self.copies:
            data = copy.read(data)
        return data

    def _joined(self, pointers: tuple[str, ...]) -> Object:
        if pointers == ("",):
            return self.schema
        return all_of(self.schema, [resolve(self.schema, pointer) for pointer in pointers])

    def _require_live(self) -> None:
        if self.retired:
            raise UnsupportedVersion(f"{self.title} is retired")


def _with_fraction(value: Any) -> Any:
    """Add .5 to a long whole number. Return other values unchanged."""
    is_whole = type(value) is Decimal and value.adjusted() < 309 and value == int(value)
    return Decimal(f"{int(value)}.5") if is_whole else value
