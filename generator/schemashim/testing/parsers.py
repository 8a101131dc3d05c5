"""The checks that a version's functions take its valid payloads, and no others."""

from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from typing import Any
from unittest import SkipTest

from schemashim.runtime.api import Api
from schemashim.runtime.errors import ContractMismatch
from schemashim.runtime.message_names import is_message
from schemashim.runtime.paths import find, split
from schemashim.runtime.spelling import plain_number
from schemashim.runtime.values import ABSENT, same

from .comparing import respelt
from .evaluator import shown
from .expectations import Control
from .suite import Faults, Functions, Suite, as_payload

_PARSED_TYPES = 30
_DAMAGE = {"missing": ABSENT, "boolean": True, "decimal": "15.00"}


def parser_faults(suite: Suite, name: str) -> Faults:
    versions = [suite.contract.versions[name]]
    if isinstance(suite.contract, Api):
        # An even choice of the components, since there may be hundreds.
        types = [one for one in versions[0].schema["properties"] if not is_message(one)]
        versions = [*map(versions[0].of_type, types[:: len(types) // _PARSED_TYPES + 1])]
    for version in versions:
        if not suite.payloads(version):
            yield f"no payload of {version.type or version.title} could be drawn: add a case"
        for data in suite.payloads(version):
            for reader, check in suite.readers("check", version).items():
                if not same(check(as_payload(deepcopy(data))), data):
                    yield f"{reader} does not give back {shown(data)}"
            for reader, parse in suite.readers("parse", version).items():
                pair = [parse(as_payload(data)).model_dump(mode="json"), data]
                # A model has no leading zeros, which the pattern of a digit string may allow.
                pair = respelt(pair, plain_number)
                if not same(*pair):
                    yield f"the model from {reader} does not give back {shown(data)}"


def control_faults(suite: Suite, control: Control) -> Faults:
    payloads = suite.payloads(suite.contract.versions[control.version])
    if (data := damaged(payloads, control.damage, control.path)) is ABSENT:
        raise SkipTest(f"no drawn payload has {control.path}")
    return _readers_faults(suite, control.version, data)


def damaged(payloads: Iterable[Any], damage: str, path: str) -> Any:
    """A copy of the first payload that has the path, spoilt there, or `ABSENT`."""
    for data in payloads:
        for (*parents, key), _ in find(data, split(path)):
            holder = result = deepcopy(data)
            for parent in parents:
                holder = holder[parent]
            holder[key] = _DAMAGE[damage]
            if holder[key] is ABSENT:
                del holder[key]
            return result
    return ABSENT


def neighbour_faults(suite: Suite, name: str, other: str) -> Faults:
    if payloads := suite.payloads(suite.contract.versions[other]):
        return _readers_faults(suite, name, payloads[-1])
    return iter([f"no payload of version {other} could be drawn: add a case"])


def _readers_faults(suite: Suite, name: str, data: Any) -> Faults:
    versions = suite.contract.versions
    for verb in ("check", "parse"):
        yield from acceptances(suite.readers(verb, versions[name]), data)
    for target in (target for source, target in suite.contract.adapters if source == name):
        yield from acceptances(suite.adapters(versions[name], versions[target]), data)


def acceptances(functions: Functions, data: Any) -> Faults:
    """The functions that fail to reject invalid data as such."""
    for name, read in functions.items():
        with suppress(ContractMismatch):
            read(as_payload(deepcopy(data)))
            yield f"{name} accepts {shown(data)}"
