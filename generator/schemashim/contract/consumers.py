"""Reads the `consumers` and `cases` of a contract."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from schemashim.contract.cursor import Cursor
from schemashim.contract.model import Case, Consumer, Version
from schemashim.contract.spec import CaseSpec, ConsumerSpec, OutputSpec
from schemashim.runtime.values import ABSENT
from schemashim.source.files import Files
from schemashim.source.findings import suggest

FindVersion = Callable[[Cursor, str], Version | None]


def read_consumer(place: Cursor, name: str, written: Any, find: FindVersion) -> Consumer | None:
    spec = place.read(ConsumerSpec, written)
    version = find(place / "reads", spec.reads) if spec else None
    if spec is None or version is None:
        return None
    if not _has_type(place, version, spec.type):
        return None
    facts = {
        fact: note
        for fact, note in version.facts.items()
        if spec.type in (None, *note.path.steps[:1])
    }
    public = [fact for fact, note in facts.items() if version.tier(note.path) != "private"]
    needs = public if spec.needs is None else spec.needs
    for index, fact in enumerate(needs):
        if fact not in facts:
            message = f"version {version.name} has no fact {fact}"
            (place / "needs" / index).refuse(message, suggest(fact, facts), "unknown_field")
    return Consumer(
        name,
        place.at_key.position,
        version,
        spec.extra_keys,
        tuple(dict.fromkeys(fact for fact in needs if fact in facts)),
        tuple(spec.run) if spec.run else None,
        spec.timeout,
        lists_needs=spec.needs is not None,
        type=spec.type,
    )


def _has_type(place: Cursor, version: Version, name: str | None) -> bool:
    """Check `type`: an API contract must name one of its types, and other contracts have none."""
    types = version.api.types if version.api else {}
    if name is None and version.api:
        place.refuse("the key type is missing", "Add `type:` with the name of a component.")
    elif name is not None and name not in types:
        message = f"version {version.name} has no type {name}"
        (place / "type").refuse(message, suggest(name, types), "unknown_field")
    else:
        return True
    return False


class CaseReader:
    def __init__(
        self, files: Files, folder: Path, find: FindVersion, consumers: list[str], facts: list[str]
    ) -> None:
        self._files = files
        self._folder = folder
        self._find = find
        self._consumers = consumers
        self._facts = facts

    def read(self, place: Cursor, name: str, written: Any) -> Case | None:
        spec = place.read(CaseSpec, written)
        if spec is None:
            return None
        self._require_known(place / "facts", spec.facts, self._facts, "fact")
        outputs = place / "outputs"
        usable = [
            self._is_usable(outputs / key, output, spec) for key, output in spec.outputs.items()
        ]
        positions = {key: (outputs / key).at_key.position for key in spec.outputs}
        return Case(name, place.at_key.position, spec, positions) if all(usable) else None

    def _is_usable(self, place: Cursor, output: OutputSpec, case: CaseSpec) -> bool:
        self._require_known(place / "facts", output.facts, self._facts, "fact")
        self._require_known(place / "expect", output.expect, self._consumers, "consumer")
        version = self._find(place / "version", output.version)
        given = [output.payload is not ABSENT, output.file, output.run, output.adapt]
        if sum(map(bool, given)) != 1:
            place.refuse(
                "an output has exactly one of payload, file, run and adapt", "Give it one."
            )
        elif output.file and not self._files.exists(self._folder / output.file):
            (place / "file").refuse(f"there is no file {output.file}", "Correct the path.")
        elif output.adapt and output.adapt not in case.outputs:
            message = f"this case has no output {output.adapt}"
            (place / "adapt").refuse(message, suggest(output.adapt, case.outputs))
        elif _adapts_in_a_circle(output, case):
            message = "this output is adapted from itself"
            (place / "adapt").refuse(message, "Start from a payload, a file or a producer.")
        else:
            return version is not None and _has_type(place, version, output.type)
        return False

    def _require_known(
        self, place: Cursor, names: dict[str, Any], known: list[str], what: str
    ) -> None:
        for name in names.keys() - set(known):
            (place / name).at_key.refuse(f"the contract has no {what} {name}", suggest(name, known))


def _adapts_in_a_circle(output: OutputSpec | None, case: CaseSpec) -> bool:
    for _ in range(len(case.outputs) + 1):
        if output is None or output.adapt is None:
            return False
        output = case.outputs.get(output.adapt)
    return True
