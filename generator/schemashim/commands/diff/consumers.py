"""One consumer, as it was, against what its version is now."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from schemashim.commands.diff.changes import Break, changes
from schemashim.commands.diff.counterexamples import realistic
from schemashim.commands.diff.operations import api_verdicts
from schemashim.commands.diff.remarks import MEANINGFUL
from schemashim.commands.diff.structure import Comparison, Sides
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.contract.model import Consumer, Contract, Version
from schemashim.runtime.copies import Copy
from schemashim.runtime.paths import Steps, find, join
from schemashim.runtime.routes import shortest_routes
from schemashim.runtime.validation import compile_schema
from schemashim.runtime.values import ABSENT, same
from schemashim.schema.kinds import MEANS
from schemashim.schema.paths import FieldPath, starts_with
from schemashim.schema.proofs import essence
from schemashim.schema.readers import reader_schema
from schemashim.schema.shape import Schema


def schema_verdicts(
    subject: Subject, consumer: Consumer, now: Version, is_request: bool, examples: list[Any]
) -> Iterator[Verdict]:
    """`consumer` is from the base commit, and `now` is its version as it is today."""
    if name := consumer.type:
        consumer = replace(consumer, reads=_of_type(consumer.reads, name))
        now, examples = _of_type(now, name), [{name: one} for one in examples]
    before = consumer.reads
    found = _needed_changes(consumer, now, is_request)
    absent = {change.steps for change in found if change.kind == "required"}
    silent = [
        (path, reason)
        for path, reason in _silent_breaks(consumer, now, is_request)
        if path not in absent
    ]
    told = {path for path, _ in silent}
    for change in found:
        if change.kind == "removed" and change.steps in told:
            continue
        reason = f"{change.path or 'The payload'} {change.what}."
        payload = change.payload
        if payload is not ABSENT and not change.is_silent:
            start = (
                f"Version {now.name} now rejects a request that it accepted"
                if is_request
                else f"It rejects a payload that version {now.name} now allows"
            )
            reason = f"{start}, at {change.path or 'the top'}: it {change.what}."
            payload = _lifelike(change, before if is_request else now, examples)
        if consumer.type and isinstance(payload, dict):
            payload = payload.get(consumer.type, ABSENT)
        yield subject.of_change(change, reason, payload)
    yield from (subject.unsafe("breaks", "fact", reason) for _, reason in silent)


def client_verdicts(subject: Subject, client: Consumer, now: Version) -> Iterator[Verdict]:
    """For whoever calls one version of an API."""
    before = client.reads
    if not (before.api and now.api):
        yield subject.unsafe("breaks", "version", f"Version {now.name} is no longer an API.")
        return
    # A version's schema has the contract's notes in it, and its document's does not.
    apis = replace(before.api, schema=before.schema), replace(now.api, schema=now.schema)
    yield from (one for one in api_verdicts(subject, *apis) if one.verdict != "safe")
    silent = _silent_breaks(client, now, is_request=False)
    yield from (subject.unsafe("breaks", "fact", why) for path, why in silent if path is None)


def _of_type(version: Version, name: str) -> Version:
    """An API's root has each of its types as a property. This keeps one."""
    document = version.schema.document
    kept = {key: one for key, one in document.get("properties", {}).items() if key == name}
    schema = Schema(document | {"properties": kept}, version.schema.origins, is_api=True)
    return replace(version, schema=schema)


def _needed_changes(consumer: Consumer, now: Version, is_request: bool) -> list[Break]:
    """All that it rejects, and the silent changes to the fields that it needs."""
    old, new = consumer.reads.schema, now.schema
    if len({essence(one.document, MEANINGFUL) for one in (old, new)}) == 1:
        return []
    if is_request:
        sides = Sides(old, new, is_request=True)
    elif consumer.extra_keys == "ignore":
        sides = Sides(new, Schema(reader_schema(old, "ignore"), old.origins))
    else:
        sides = Sides(new, old, is_exact=consumer.extra_keys == "reject")
    found = changes(sides, {"": (sides.sent.root, sides.read.root)})
    if not consumer.lists_needs:
        return found
    needed = [consumer.reads.facts[fact].path.steps for fact in consumer.needs]
    inside = {
        join(steps): (sent, read)
        for steps in needed
        if (sent := sides.sent.root.at(steps)) and (read := sides.read.root.at(steps))
    }
    places = {one.place for one in Comparison(sides, inside).differences}

    def is_needed(change: Break) -> bool:
        # The path is only the shortest, and a definition may lie in a needed fact as well.
        is_under = any(starts_with(change.steps, steps) for steps in needed)
        return is_under or change.place in places

    return [one for one in found if not one.is_silent or is_needed(one)]


def _lifelike(change: Break, version: Version, examples: list[Any]) -> Any:
    """With the cases' values away from the break, and copies that agree with their originals."""
    if not (examples or version.copies):
        return change.payload
    is_valid = compile_schema(version.schema.document).is_valid
    kept = [value for _, value in find(change.payload, change.steps)]

    def still_shows(payload: Any) -> bool:
        return is_valid(payload) and same([v for _, v in find(payload, change.steps)], kept)

    payload = agreeing = realistic(change.payload, examples, still_shows)
    for copy in (Copy(*paths) for paths in version.scoped_copies):
        agreeing = copy.write(copy.removed(agreeing))
    return agreeing if still_shows(agreeing) else payload


def _silent_breaks(
    consumer: Consumer, now: Version, is_request: bool
) -> Iterator[tuple[Steps | None, str]]:
    """Changes to facts that are accepted and misread, each with its path if it may be absent."""
    before = consumer.reads
    for fact in consumer.needs:
        path = before.facts[fact].path
        was_sure, is_sure = (one.schema.root.guarantees(path.steps) for one in (before, now))
        moved = now.facts[fact].path if fact in now.facts else path
        holder = now.notes[path].fact if path in now.notes and path not in now.copies else None
        has_left_a_branch = _branches_without(now, path) > _branches_without(before, path)
        is_less_sure = not is_request and ((was_sure and not is_sure) or has_left_a_branch)
        if not now.schema.root.at(path.steps) or is_less_sure:
            yield path.steps, f"It needs the fact {fact} at {path}, which may now be absent."
        if now.copies.get(moved, moved) != now.copies.get(path, path):
            yield None, f"It reads the fact {fact} at {path}, and that fact is now at {moved}."
        elif holder not in (fact, None):
            yield None, f"It reads {path} as the fact {fact}, and that is now {holder}."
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
            meant, means = map(json.dumps, meanings)
            yield None, f"{path} meant {meant}, and means {means}."
    for copy, original in before.copies.items():
        if (
            now.schema.root.at(copy.steps)
            and now.copies.get(copy) != original
            and now.copies.get(original) != copy
        ):
            yield None, f"It expects {copy} and {original} to agree, and they may now differ."


def _branches_without(version: Version, path: FieldPath) -> int:
    """How many objects on the way to a field do not lead on to it."""
    parents = (version.schema.root.at(path.steps[:length]) for length in range(len(path.steps)))
    return sum(
        variant.child(step) is None
        for parent, step in zip(parents, path.steps, strict=True)
        for variant in (parent.of_kind("object") if parent else ())
    )


def mend_for(contract: Contract, name: str) -> str:
    names = list(contract.versions)
    for newer in reversed(names[names.index(name) + 1 :] if name in names else []):
        if chains := shortest_routes(contract.edges, newer).get(name):
            versions = [contract.versions[one].identifier for one in chains[0]]
            adapters = " then ".join(f"{a}_to_{b}" for a, b in pairwise(versions))
            return (
                f"Keep version {name} as it was, and make the change in a new version with a "
                f"mapping; {adapters} already serves this consumer from version {newer}."
            )
    return f"Keep version {name} as it was, and make the change in a new version with a mapping."
