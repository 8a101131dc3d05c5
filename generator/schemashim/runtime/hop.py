"""One direction of a mapping, as a stash uses it."""

from dataclasses import dataclass
from typing import Any

from .contract import Contract
from .errors import ContractError, MissingParameter, Unrepresentable
from .values import ABSENT, PARTIAL, Object, with_flag


@dataclass(frozen=True)
class Hop:
    contract: Contract
    source: str
    target: str
    params: Object
    """Those of the call."""

    def reversed(self) -> "Hop":
        return Hop(self.contract, self.target, self.source, self.params)

    def convert(self, data: Any) -> Any:
        return self.contract.convert_exact(data, self.source, self.target, self.params)

    def convert_in_part(self, data: Any) -> Any:
        """The conversion, in which required fields may be missing. A stash may have those."""
        return with_flag(PARTIAL, self.convert, data)

    def convert_as_far_as_possible(self, data: Any) -> Any:
        try:
            return self.convert(data)
        except MissingParameter:
            raise
        except Unrepresentable:
            return self.convert_in_part(data)

    def is_valid_result(self, data: Any) -> bool:
        if data is ABSENT:
            return False
        try:
            self.contract.versions[self.target].require_decoded(data)
        except ContractError:
            return False
        return True
