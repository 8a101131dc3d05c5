"""The consumer's side of an envelope."""

import logging
from typing import Any, Generic, TypeVar

from ..contract import Contract
from ..decoding import TEXT, decode
from ..errors import (
    ContractError,
    ContractMismatch,
    ToolError,
    UnsupportedVersion,
    VersionChanged,
)
from ..paths import lookup
from ..values import ABSENT, ARRAY, Payload

Parsed = TypeVar("Parsed")

_MAX_REMEMBERED = 1000


class Reader(Generic[Parsed]):
    def __init__(self, contract: Contract, logger: str) -> None:
        self.version: str | None = None
        self._contract = contract
        self._log = logging.getLogger(logger)
        self._logged: set[tuple[str, str]] = set()

    def read(self, envelope: Payload) -> Parsed:
        """The parsed data of a response."""
        response = decode(envelope) if isinstance(envelope, TEXT) else envelope
        if not isinstance(response, dict):
            raise ContractMismatch("expected an envelope, which is an object")
        if response.get("ok") is False:
            code = lookup(response, "error.code")
            detail = (
                f"the tool failed with {code!r:.80}" if isinstance(code, str) else "the tool failed"
            )
            raise ToolError(detail, error=response.get("error"))
        name = lookup(response, "meta.schema_version")
        if not isinstance(name, str):
            raise UnsupportedVersion("the response does not say its version", "meta.schema_version")
        if self.version not in (None, name):
            raise VersionChanged(
                f"expected version {self.version}, as before, and got {name!r:.40}"
            )
        version = self._contract.version(name)
        if response.get("ok") is not True or "data" not in response:
            raise ContractMismatch("expected an envelope with ok and data")
        self.version = name
        self._log_once(response.get("warnings"))
        try:
            parsed: Parsed = version.build(version.check_data(response["data"]), False)
        except ContractError as error:
            error.nest_under("data")
            raise
        return parsed

    def _log_once(self, warnings: Any) -> None:
        for warning in warnings if isinstance(warnings, ARRAY) else ():
            code, field, message = (lookup(warning, key) for key in ("code", "field", "message"))
            key = str(code), str(message if field is ABSENT else field)
            if key not in self._logged and len(self._logged) < _MAX_REMEMBERED:
                self._logged.add(key)
                # Quoted, so that the producer's text cannot pass for a line of the log.
                self._log.warning("%r: %r", code, message)
