"""Deprecation, stability and retirement."""

import re
from itertools import pairwise, takewhile

from schemashim.contract.model import Contract, Note, Version, major
from schemashim.runtime.paths import Steps
from schemashim.runtime.semver import is_semver, numbers_in
from schemashim.schema.kinds import describe
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields, occurrences
from schemashim.schema.shape import Shape
from schemashim.source.findings import Findings

_RELEASE_PREFIX = re.compile(r"[0-9]+(\.[0-9]+)?")


def check_lifecycle(contract: Contract, findings: Findings) -> None:
    _check_consumers(contract, findings)
    if not _has_usable_names(contract, findings):
        return
    for version in contract.versions.values():
        for note in version.notes.values():
            if note.deprecated and note.deprecated.use == note.path:
                message = f"{note.path} is deprecated in favour of itself"
                findings.add(note.position, "invalid_spec", message, "Name its successor in `use`.")
            if note.deprecated and note.deprecated.removed_in:
                _check_announcement(contract, version, note, note.deprecated.removed_in, findings)
    if contract.deprecation_window:
        for old, new in pairwise(contract.versions.values()):
            _check_window(contract, old, new, findings)


def _check_consumers(contract: Contract, findings: Findings) -> None:
    for consumer in contract.consumers:
        version = consumer.reads
        if version.retired:
            message = f"{consumer.name} reads version {version.name}, which is retired"
            findings.add(consumer.position, "warning", message, "Keep an adapter in front of it.")
        for fact in consumer.needs:
            path = version.facts[fact].path
            tier = version.tier(path)
            message = f"{consumer.name} needs {path}, which is {tier} in version {version.name}"
            if tier == "private":
                findings.add(consumer.position, "invalid_spec", message, "Take it out of `needs`.")
            elif tier == "experimental":
                findings.add(
                    consumer.position, "warning", message, "It may change or go at any time."
                )


def _has_usable_names(contract: Contract, findings: Findings) -> bool:
    usable = True
    for version in contract.versions.values():
        if contract.envelope and not is_semver(version.name):
            message, mend = "an envelope needs names in semver", "Write it as in 1.2.0."
        elif contract.deprecation_window and major(version.name) is None:
            message, mend = "a deprecation window counts major versions", "Start it with a number."
        else:
            continue
        findings.add(version.position, "invalid_spec", f"version {version.name}: {message}", mend)
        usable = False
    return usable


def _has_come(contract: Contract, announced: str, version: Version) -> bool:
    names = list(contract.versions)
    if announced in names:
        return names.index(announced) <= names.index(version.name)
    return [] < numbers_in(announced) <= numbers_in(version.name)


def _history(contract: Contract, version: Version, path: FieldPath) -> list[Version]:
    """The versions that have had the field without a break, up to this one."""
    earlier = list(contract.versions.values())[list(contract.versions).index(version.name) :: -1]
    return [*takewhile(lambda one: one.schema.root.at(path.steps), earlier)][::-1]


def _deprecated_since(contract: Contract, version: Version, path: FieldPath) -> Version | None:
    earlier = _history(contract, version, path)
    return next((v for v in earlier if any(note.deprecated for note in v.notes_over(path))), None)


def _is_promised(contract: Contract, version: Version, path: FieldPath) -> bool:
    """Whether the field is or was stable, since a lower tier takes no promise back."""
    return any(one.tier(path) == "stable" for one in _history(contract, version, path))


def _gains_a_branch(old: Version, new: Version, parent: Steps) -> bool:
    """Then a new type at a path may be that of the new branch's own field."""
    before, after = (version.schema.root.at(parent) for version in (old, new))
    return bool(before and after and len(after.of_kind("object")) > len(before.of_kind("object")))


def _repeats_a_recursion(root: Shape, steps: Steps) -> bool:
    parents = [shape.variants for n in range(1, len(steps)) if (shape := root.at(steps[:n]))]
    return len(set(parents)) < len(parents)


def _check_announcement(
    contract: Contract, version: Version, note: Note, removed_in: str, findings: Findings
) -> None:
    if (
        contract.envelope
        and not is_semver(removed_in)
        and not _RELEASE_PREFIX.fullmatch(removed_in)
    ):
        message = f"{note.path} is to be removed in {removed_in}, which is not a version"
        findings.add(note.position, "invalid_spec", message, "Write it as in 3.0.0.")
        return
    is_stable = _is_promised(contract, version, note.path)
    for later in list(contract.versions.values())[list(contract.versions).index(version.name) :]:
        if later.name.startswith(f"{removed_in}-"):
            continue  # A pre-release may try the removal, and need not.
        is_there = later.schema.root.at(note.path.steps) is not None
        if is_there and _has_come(contract, removed_in, later):
            message = (
                f"{note.path} was to be removed in {removed_in}, yet version {later.name} has it"
            )
            findings.add(note.position, "invalid_spec", message, "Remove it, or move `removed_in`.")
        elif not is_there and is_stable and not _has_come(contract, removed_in, later):
            message = (
                f"{note.path} was to stay until {removed_in}, yet version {later.name} lacks it"
            )
            findings.add(note.position, "removed_too_soon", message, "Keep it as it was announced.")
        elif is_there:
            continue
        return
    since = _deprecated_since(contract, version, note.path) or version
    earliest = (major(since.name) or 0) + contract.deprecation_window
    if contract.deprecation_window and is_stable and (major(removed_in) or 0) < earliest:
        message = f"{note.path} is to be removed in {removed_in}, inside the deprecation window"
        findings.add(
            note.position, "removed_too_soon", message, f"Wait for major version {earliest}."
        )


def _check_window(contract: Contract, old: Version, new: Version, findings: Findings) -> None:
    window, reached = contract.deprecation_window, major(new.name) or 0
    converted = {
        place
        for mapping in contract.mappings
        if mapping.old is old and mapping.new is new
        for rule in mapping.rules
        if rule.converter and len(rule.old) == 1 and rule.old == rule.new
        for place in occurrences(old.schema, rule.old[0])
    }
    for steps, shape in fields(old.schema.root):
        path, successor = FieldPath(steps), new.schema.root.at(steps)
        if (
            not _is_promised(contract, old, path)
            or new.schema.root.at(steps[:-1]) is None
            or _repeats_a_recursion(old.schema.root, steps)
        ):
            continue
        position = old.notes[path].position if path in old.notes else new.position
        if successor is None:
            since = _deprecated_since(contract, old, path)
            if since is None or reached < (major(since.name) or 0) + window:
                history = f"deprecated in {since.name}" if since else "never deprecated"
                message = f"{path} is stable and was {history}, yet version {new.name} lacks it"
                mend = f"Deprecate it, and keep it or a `same_as` copy for {window} major versions."
                findings.add(position, "removed_too_soon", message, mend)
        elif (
            reached == major(old.name)
            and not _gains_a_branch(old, new, steps[:-1])
            and (
                successor.kinds - shape.kinds
                or (path in converted and successor.kinds != shape.kinds)
            )
        ):
            types = f"{describe(shape.kinds)} to {describe(successor.kinds)}"
            message = f"{path} is stable, and changes from {types} within major version {reached}"
            findings.add(position, "removed_too_soon", message, "Retype it in a new major version.")
