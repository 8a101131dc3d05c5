"""Edits a drawn message until an adapter takes it, to tell bad luck from an outage."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from schemashim.runtime.contract import Adapter, Contract
from schemashim.runtime.errors import ContractError
from schemashim.runtime.paths import members, split
from schemashim.runtime.values import ABSENT, Object

_MAX_MENDS = 64
_MAX_CANDIDATES = 200


class MendingHop:
    """One hop for one message. A drawn value that is rejected says little, so others are tried."""

    def __init__(
        self,
        contract: Contract,
        hop: Adapter,
        params: Object,
        is_valid: Callable[[Any], bool],
        samples: Iterable[Any],
    ) -> None:
        """`samples` are messages of any version, whose values may stand in for a rejected one."""
        self._contract, self._params = contract, params
        self.source, self.target = hop.source, hop.target
        self._is_valid = is_valid
        self._samples = samples

    @cached_property
    def _stand_ins(self) -> list[Any]:
        found: Object = {repr(one): one for one in (ABSENT, None, list[Any](), 0, 1)}
        for scalar in (one for sample in self._samples for one in _scalars(sample)):
            found[repr(scalar)] = scalar
            if len(found) == _MAX_CANDIDATES:
                break
        return [*found.values()]

    def converted(self, message: Any) -> Any:
        """Convert the message, or a valid one like it. Raises the last rejection."""
        passed: set[str] = set()
        error = self._rejection(message)
        while error and len(passed) < _MAX_MENDS:
            passed.add(error.path)
            for mended in self._mended(message, error.path):
                other = self._rejection(mended)
                if other is None or other.path not in passed:
                    message, error = mended, other
                    break
            else:
                break
        return self._convert(message)

    def _convert(self, message: Any) -> Any:
        return self._contract.convert_exact(message, self.source, self.target, self._params)

    def _rejection(self, message: Any) -> ContractError | None:
        try:
            self._convert(message)
        except ContractError as error:
            return error
        return None

    def _mended(self, message: Any, path: str) -> Iterator[Any]:
        """The valid messages that have another value at the path, or at one of its parents."""
        keys = [str(step) for step in split(path)]
        for length in range(len(keys), 0, -1):
            for value in self._stand_ins:
                if self._is_valid(mended := _with(message, keys[:length], value)):
                    yield mended


def _scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for _, member in members(value):
            yield from _scalars(member)
    else:
        yield value


def _with(data: Any, keys: list[str], value: Any) -> Any:
    """A copy with another value in the place of one that is there. `ABSENT` removes it."""
    if not keys:
        return value
    if not isinstance(data, dict | list):
        return data
    edited = {
        key: _with(member, keys[1:], value) if str(key) == keys[0] else member
        for key, member in members(data)
    }
    kept = {key: member for key, member in edited.items() if member is not ABSENT}
    return kept if isinstance(data, dict) else list(kept.values())
