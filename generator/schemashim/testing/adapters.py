"""The checks of one adapter on drawn payloads: its output, and the way back."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any
from unittest import SkipTest

from schemashim.runtime.decoding import encode
from schemashim.runtime.errors import ContractError, NotOnePayload
from schemashim.runtime.message_names import is_message
from schemashim.runtime.paths import EACH, lookup, split
from schemashim.runtime.spelling import plain_duration, plain_number, plain_time
from schemashim.runtime.values import ABSENT, same
from schemashim.runtime.version import Version

from .comparing import cut_down, is_at, is_declared, respelt, values_at, without_empty
from .evaluator import shown
from .expectations import Promise
from .parsers import acceptances
from .splits import is_among, split_faults
from .suite import Faults, Suite, as_payload

_ODD_VALUES: list[Any] = [True, [[]], {}]
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "leading zeros": plain_number,
    "leading or trailing zeros": plain_number,
    "a time's offset": plain_time,
    "a duration's units": plain_duration,
}
"""What takes each difference of spelling away."""


def ends(suite: Suite, promise: Promise) -> tuple[Version[Any], Version[Any]]:
    versions = suite.contract.of_type(promise.type, promise.source).versions
    return versions[promise.source], versions[promise.target]


def _inputs(suite: Suite, promise: Promise) -> Iterator[Any]:
    """Payloads of the source, with some that are known to fit a stricter target."""
    source, target = ends(suite, promise)
    convert = suite.contract.of_type(source.type, source.name).convert
    yield from suite.payloads(source)
    for data in suite.payloads(target):
        with suppress(ContractError):
            yield source.require_valid(data)
        with suppress(ContractError):
            yield source.require_valid(convert(data, target.name, source.name, suite.params))


def converted(suite: Suite, promise: Promise) -> Iterator[tuple[Any, Any]]:
    """Each input with its result. Undeclared rejections are for `adapter_faults` to find."""
    source, target = ends(suite, promise)
    for data in _inputs(suite, promise):
        with suppress(ContractError):
            result = suite.adapt(data, source, target)
            is_split = is_among(source, promise.splits, data)
            if not (is_split or is_among(target, promise.splits_back, result)):
                yield data, result


def adapter_faults(suite: Suite, promise: Promise) -> Faults:
    (source, target), count = ends(suite, promise), 0
    adapters = suite.adapters(source, target)
    inputs = list(_inputs(suite, promise))
    yield from split_faults(suite, promise, inputs)
    for data in inputs:
        if is_among(source, promise.splits + promise.omits, data):
            count += 1
            continue
        try:
            result = suite.adapt(given := deepcopy(data), source, target)
        except ContractError as error:
            has_cause = any(not path or values_at(data, path) for path in promise.rejects_with)
            if not (has_cause and is_declared(error)):
                yield f"{shown(data)} is rejected with {error!r}, from {error.__context__!r}"
            continue
        count += 1
        if not same(data, given):
            yield f"the input was changed: {shown(data)}"
        yield from _output_faults(promise, target, data, result)
        yield from _stash_faults(suite, source, target, data)
        # Text is edited in place, which is another way through the code. A hook may not be steady.
        for name in adapters if same(suite.adapt(given, source, target), result) else ():
            if not same(other := adapters[name](encode(data)), result):
                yield f"from text, {name} gives {shown(other)} and not {shown(result)}"
    if not count and is_message(promise.type):
        ways = suite.contract.of_type(source.type, source.name).adapters
        if (target.name, source.name) not in ways:
            raise SkipTest("no drawn message converts; its components have tests of their own")
    if not count and not promise.may_reject_all:
        yield "no drawn payload could be converted: add a case with one that can"
    for invalid in [one for one in _ODD_VALUES if not source.part("").is_valid(one)][:1]:
        yield from acceptances(adapters, invalid)


def _stash_faults(suite: Suite, source: Version[Any], target: Version[Any], data: Any) -> Faults:
    """With a stash, every payload that gets there must come back as it was."""
    contract = suite.contract
    if contract.stash is None or lookup(data, contract.stash) is not ABSENT:
        return
    try:
        there = contract.adapt(as_payload(data), target.name, source.name, suite.params)
        back = contract.adapt(as_payload(there), source.name, target.name, suite.params)
    except NotOnePayload:  # A rule leaves this branch out.
        return
    except ContractError as error:
        if not f"{contract.stash}.".startswith(f"{error.path}."):  # Else it has no room for one.
            yield f"with its stash, {shown(data)} is rejected with {error!r}"
        return
    if not same(back, data):
        yield f"{shown(data)} comes back from its stash as {shown(back)}"


def _output_faults(promise: Promise, version: Version[Any], data: Any, result: Any) -> Faults:
    try:
        version.require_valid(result)
    except ContractError as error:
        yield f"{shown(data)} gives invalid output: {error}"
    for path, marker in version.markers.items():
        found = lookup(result, path)
        if marker is not ABSENT and found is not ABSENT and not same(found, marker):
            yield f"the marker {path} is {shown(found)}"
    supplied = {target: values_at(data, source) for source, target in promise.kept.items()}
    for target, values in supplied.items():
        arrived = values_at(result, target)
        for position, value in values.items():
            found = arrived.get(position, ABSENT)
            # A null that moves into an object in its own place stays outside it.
            if not same(found, value) and not (value is None and found is ABSENT):
                yield f"{target} is {shown(found)}, and not {shown(value)}"


def round_trip_faults(suite: Suite, promise: Promise, by_restore: bool = False) -> Faults:
    """Where nothing is hidden, `restore` too gives the input back, whichever payload was stored."""
    (source, target), earlier = ends(suite, promise), list[Any]()
    borrowed = set(map(id, suite.payloads(target)))
    for data, there in converted(suite, promise):
        if id(data) in borrowed:
            continue  # Its undeclared keys are the target's fields, which the rules write anew.
        try:
            back = suite.adapt(there, target, source)
        except ContractError as error:
            if any(is_at(error.path, path) for path in promise.converted):
                yield f"{shown(data)} does not come back: {error}"
            continue
        earlier.append(data)
        pairs = [(data, back)] if promise.lossless else []
        for stored in earlier[-2:] if by_restore and promise.restores else ():
            pairs.append((data, suite.restore(there, stored, target, source)))
        pairs += _returned(promise, data, back)
        for given, got in pairs:
            given, got = _in_one_spelling(promise.respells, given, got)
            if not same(given, got):
                yield f"{shown(given)} comes back as {shown(got)}"
    if not earlier:
        raise SkipTest("every drawn payload is rejected on the way there or back")


def _returned(promise: Promise, data: Any, back: Any) -> Iterator[tuple[Any, Any]]:
    """Each value that must return, where the lists and objects around it have."""
    for path in promise.returning:
        steps = split(path)
        lists = ((*steps[:length], EACH) for length, step in enumerate(steps) if step is EACH)
        if all(values_at(data, one).keys() == values_at(back, one).keys() for one in lists):
            values, parents = values_at(back, steps), values_at(back, steps[:-1])
            for position, value in values_at(data, steps).items():
                if position in values or isinstance(parents.get(position), dict):
                    yield {path: value}, {path: values.get(position, ABSENT)}


def _in_one_spelling(respells: tuple[str, ...], given: Any, got: Any) -> tuple[Any, Any]:
    given, got = respelt([given, got], *(_SPELLINGS[one] for one in respells if one in _SPELLINGS))
    if "an empty parent" in respells:
        given, got = without_empty(given), without_empty(got)
    if any(one.startswith(("an absent", "a default")) for one in respells):
        got = cut_down(got, given)
    return given, got
