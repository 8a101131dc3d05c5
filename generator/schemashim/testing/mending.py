"""Edits a drawn message until an adapter takes it, to tell bad luck from an outage."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from schemashim.runtime.contract import Contract
from schemashim.runtime.errors import ContractError
from schemashim.runtime.paths import members, split
from schemashim.runtime.values import ABSENT, Object

_MAX_MENDS = 64
_MAX_CANDIDATES = 200


class MendingHop:
    """One hop for one message. A drawn value that is rejected says little, so others are tried."""

    def __init__(
        self, contract: Contract, source: str, target: str, params: Object, samples: list[Any]
    ) -> None:
        """`samples` are messages of any version, whose values may stand in for a rejected one."""
        self._contract = contract
        self._source, self._target, self._params = source, target, params
        scalars = {repr(one): one for sample in samples for one in _scalars(sample)}
        plain: list[Any] = [ABSENT, None, [], 0, 1]
        self._stand_ins = [*plain, *scalars.values()][:_MAX_CANDIDATES]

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
        return self._contract.convert_exact(message, self._source, self._target, self._params)

    def _rejection(self, message: Any) -> ContractError | None:
        try:
            self._convert(deepcopy(message))
        except ContractError as error:
            return error
        return None

    def _mended(self, message: Any, path: str) -> Iterator[Any]:
        """The valid messages that have another value at the path, or at one of its parents."""
        keys = [str(step) for step in split(path)]
        is_valid = self._contract.versions[self._source].part("").is_valid
        for length in range(len(keys), 0, -1):
            for value in self._stand_ins:
                if is_valid(mended := _with(message, keys[:length], value)):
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
