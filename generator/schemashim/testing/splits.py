"""The checks of the payloads that become several, or none."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

from schemashim.runtime.constraints import Constraint
from schemashim.runtime.errors import ContractError
from schemashim.runtime.values import Object, same
from schemashim.runtime.version import Version

from .comparing import is_declared
from .evaluator import shown
from .expectations import Promise
from .suite import Faults, Suite


def is_among(version: Version[Any], branches: Iterable[Object], data: Any) -> bool:
    return isinstance(data, dict) and any(Constraint(version, one).fits(data) for one in branches)


def split_faults(suite: Suite, promise: Promise, payloads: list[Any]) -> Faults:
    """`payloads` are of the source. Those of a branch that is split or omitted are checked."""
    for branch in (*promise.splits, *promise.omits):
        source = suite.contract.versions[promise.source]
        own = [data for data in payloads if is_among(source, [branch], data)]
        converted = 0
        for data in own:
            given = deepcopy(data)
            try:
                results = suite.contract.convert_all(
                    given, source.name, promise.target, suite.params
                )
            except ContractError as error:
                if branch in promise.omits or not is_declared(error):
                    yield f"{shown(data)} is rejected with {error!r}, from {error.__context__!r}"
                continue
            converted += 1
            if not same(data, given):
                yield f"the input was changed: {shown(data)}"
            if results and branch in promise.omits:
                yield f"{shown(data)} is not omitted"
            yield from _result_faults(suite, promise, data, results)
        if own and not converted:
            yield f"no payload like {shown(own[0])} could be split: add a case with one that can"


def _result_faults(suite: Suite, promise: Promise, data: Any, results: list[Any]) -> Faults:
    source, target = (suite.contract.versions[one] for one in (promise.source, promise.target))
    for result in results:
        try:
            target.require_valid(result)
        except ContractError as error:
            yield f"{shown(data)} gives invalid output: {error}"
    if len(results) != 1:
        for name, adapt in suite.adapters(source, target).items():
            try:
                adapt(data)
            except ContractError:
                continue
            yield f"{name} accepts {shown(data)}, which becomes {len(results)} payloads"
