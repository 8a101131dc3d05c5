"""Checks an adapter against the literal example of a rule."""

from copy import deepcopy
from typing import Any
from unittest import SkipTest

from schemashim.runtime.errors import ContractError
from schemashim.runtime.values import ABSENT, Object, same

from .comparing import is_declared
from .evaluator import shown
from .expectations import Unknown, has_unknown
from .matrix import Matrix
from .suite import Suite, as_payload

REJECTED: Any = ABSENT
"""The expected result of a payload that the target cannot hold."""


class Examples:
    def __init__(self, package: str, matrix: Matrix) -> None:
        self._suite = Suite(package, matrix)

    def check(
        self,
        source: str,
        target: str,
        *,
        given: Any,
        expected: Any,
        type: str = "",
        params: Object | None = None,
    ) -> None:
        """Each function that adapts must give the expected result."""
        self._suite.params = params or {}
        versions = self._suite.contract.of_type(type, source).versions
        for name, adapt in self._suite.adapters(versions[source], versions[target]).items():
            try:
                result = adapt(as_payload(deepcopy(given)))
            except ContractError as error:
                if is_declared(error) and expected is REJECTED:
                    continue
                if is_declared(error) and has_unknown(expected):
                    raise SkipTest(f"the example is rejected: {error}") from error
                raise
            if expected is REJECTED:
                raise AssertionError(f"{name} gives {shown(result)}, and should reject the payload")
            if not _matches(result, expected):
                raise AssertionError(f"{name} gives {shown(result)}, and not {expected!r}")


def _matches(result: Any, expected: Any) -> bool:
    if isinstance(expected, Unknown):
        return result is not ABSENT or expected is Unknown.ANY_OR_NONE
    if isinstance(expected, dict) and expected and result is ABSENT:
        result = {}  # A hook that gives nothing makes no parent.
    if isinstance(expected, dict) and isinstance(result, dict):
        return result.keys() <= expected.keys() and all(
            _matches(result.get(key, ABSENT), one) for key, one in expected.items()
        )
    if isinstance(expected, list) and isinstance(result, list):
        if len(result) < len(expected):
            return has_unknown(expected)  # `unfit: omit` may leave out what a hook rejects.
        return len(result) == len(expected) and all(map(_matches, result, expected))
    return same(result, expected)
