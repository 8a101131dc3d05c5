"""One consumer, as it was, against what the producer may now emit for its version."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

from schemashim.commands.diff.counterexamples import counterexample
from schemashim.contract.model import Consumer, Contract, Version
from schemashim.core.faults import fault_finder
from schemashim.core.routes import shortest_routes
from schemashim.core.validation import compile_schema
from schemashim.core.values import ABSENT, Object, same
from schemashim.schema.kinds import MEANS
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields
from schemashim.schema.proofs import covers, essence
from schemashim.schema.readers import declared_only, reader_schema


@dataclass(frozen=True)
class Verdict:
    contract: str
    consumer: str
    verdict: Literal["safe", "breaks", "unknown"]
    reason: str
    counterexample: Any = None
    mend: str | None = None


def judge_consumer(consumer: Consumer, contract: Contract, examples: list[Any]) -> Verdict:
    """`consumer` is from the base commit, and `contract` is today's."""
    before, now = consumer.reads, contract.versions.get(consumer.reads.name)

    def verdict(
        kind: Literal["safe", "breaks", "unknown"], reason: str, payload: Any = None
    ) -> Verdict:
        mend = None if kind == "safe" else _mend(contract, before.name)
        return Verdict(contract.name, consumer.name, kind, reason, payload, mend)

    if before.retired:
        return verdict("safe", f"Version {before.name} was retired already.")
    if now is None or now.retired:
        reason = f"Version {before.name} is {'retired' if now else 'removed'}."
        first = "Move this consumer to another version in an earlier change. Until then:"
        return replace(verdict("breaks", reason), mend=f"{first} {_mend(contract, before.name)}")
    silent = next(_silent_breaks(consumer, now), None)
    accepted = reader_schema(before.schema, consumer.extra_keys)
    emitted = declared_only(now.schema, or_demanded=True)
    is_proved = (
        essence(before.schema.document) == essence(now.schema.document)
        or covers(accepted, emitted)
        or covers(accepted, now.schema.document)
    )
    if not is_proved and (payload := counterexample(emitted, accepted, examples)) is not ABSENT:
        payload = _with_agreeing_copies(payload, now, emitted, accepted)
        expected, path = fault_finder(accepted)(payload) or ("", "")
        fault = f"at {path or 'the top'}: {expected}"
        reason = f"It rejects a payload that version {now.name} now allows, {fault}."
        return verdict("breaks", f"{reason} {silent}" if silent else reason, payload)
    if silent:
        return verdict("breaks", silent)
    if is_proved:
        return verdict("safe", f"It accepts every payload that version {now.name} now allows.")
    return verdict("unknown", "Neither a proof nor a payload that it rejects was found.")


def _silent_breaks(consumer: Consumer, now: Version) -> Iterator[str]:
    """The changes after which a payload can be accepted, and yet be misread."""
    before = consumer.reads
    for fact in consumer.needs:
        path = before.facts[fact].path
        was_sure, is_sure = (
            version.schema.root.guarantees(path.steps) for version in (before, now)
        )
        moved = now.facts[fact].path if fact in now.facts else path
        has_left_a_branch = _branches_without(now, path) > _branches_without(before, path)
        if not now.schema.root.at(path.steps) or (was_sure and not is_sure) or has_left_a_branch:
            yield f"It needs the fact {fact} at {path}, which may now be absent."
        elif lost := _lost_inside(before, now, path):
            yield f"It needs the fact {fact}, which no longer has {lost}."
        elif now.copies.get(moved, moved) != now.copies.get(path, path):
            yield f"It reads the fact {fact} at {path}, and that fact is now at {moved}."
        elif (
            path in now.notes
            and now.notes[path].fact not in (fact, None)
            and path not in now.copies
        ):
            yield f"It reads {path} as the fact {fact}, and that is now {now.notes[path].fact}."
    for path in before.notes | now.notes:
        facts = [note.fact for note in before.notes_over(path) if note.fact]
        shapes = [version.schema.root.at(path.steps) for version in (before, now)]
        meanings = [shape.annotation(MEANS) or {} for shape in shapes if shape]
        is_needed = not facts or any(fact in consumer.needs for fact in facts)
        # A key that is stated for the first time records a meaning, and changes none.
        stated = meanings[0].items() if len(meanings) == 2 else ()
        if is_needed and not all(
            same(value, meanings[1].get(key, ABSENT)) for key, value in stated
        ):
            yield f"{path} meant {json.dumps(meanings[0])}, and means {json.dumps(meanings[1])}."
    for copy, original in before.copies.items():
        if (
            now.schema.root.at(copy.steps)
            and now.copies.get(copy) != original
            and now.copies.get(original) != copy
        ):
            yield f"It rejects a payload in which {copy} and {original} differ, as they now may."


def _branches_without(version: Version, path: FieldPath) -> int:
    """How many objects on the way to a field do not lead on to it."""
    parents = (version.schema.root.at(path.steps[:length]) for length in range(len(path.steps)))
    return sum(
        variant.child(step) is None
        for parent, step in zip(parents, path.steps, strict=True)
        for variant in (parent.of_kind("object") if parent else ())
    )


def _lost_inside(before: Version, now: Version, path: FieldPath) -> FieldPath | None:
    shape = before.schema.root.at(path.steps)
    inner = (path.child(*steps) for steps, _ in fields(shape)) if shape else ()
    return next((one for one in inner if not now.schema.root.at(one.steps)), None)


def _with_agreeing_copies(payload: Any, version: Version, emitted: Object, accepted: Object) -> Any:
    """A drawn payload knows nothing of `same_as`."""
    agreeing = payload
    for copy in version.runtime_copies:
        agreeing = copy.write(copy.removed(agreeing))
    still_breaks = compile_schema(emitted).is_valid(agreeing) and not compile_schema(
        accepted
    ).is_valid(agreeing)
    return agreeing if still_breaks else payload


def _mend(contract: Contract, name: str) -> str:
    names = list(contract.versions)
    for newer in reversed(names[names.index(name) + 1 :] if name in names else []):
        if ways := shortest_routes(contract.edges, newer).get(name):
            versions = [contract.versions[one].identifier for one in ways[0]]
            adapters = " then ".join(f"{a}_to_{b}" for a, b in pairwise(versions))
            return (
                f"Keep version {name} as it was, and make the change in a new version with a "
                f"mapping; {adapters} already serves this consumer from version {newer}."
            )
    return f"Keep version {name} as it was, and make the change in a new version with a mapping."
