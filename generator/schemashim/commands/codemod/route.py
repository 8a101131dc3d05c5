"""What becomes of each field along a chain of adapters."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from schemashim.commands.codemod.values import Data
from schemashim.compiler.project import Compiled
from schemashim.contract.model import Version
from schemashim.ir.adapters import route
from schemashim.ir.trace import Destination, trace
from schemashim.runtime.paths import EACH, Steps
from schemashim.runtime.values import identity, same
from schemashim.schema.kinds import Kinds, describe
from schemashim.schema.paths import FieldPath, starts_with
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape, Variant
from schemashim.source.findings import WrongCall, suggest
from schemashim.source.names import identifier


class Undecidable(Exception):
    """The message says what a person must decide."""


@dataclass(frozen=True)
class FieldOutcome:
    data: Data
    """The value's place in the target version, unless there is a question."""
    question: str | None = None
    rebuilt: bool = False
    """Something inside the value changes."""


class Route:
    def __init__(self, planned: Compiled, source: str, target: str) -> None:
        contract = planned.contract
        for name in (source, target):
            if name not in contract.versions:
                raise WrongCall(
                    f"{contract.name} has no version {name}. {suggest(name, contract.versions)}"
                )
        if contract.api:
            raise WrongCall(
                f"{contract.name} is an API, and `migrate` follows the payloads of one type."
            )
        adapters = route(planned.adapters, source, target)
        if not adapters:
            raise WrongCall(
                f"No declared mappings lead from {contract.name} version {source} to {target}."
            )
        self.contract = contract.name
        self.source, self.target = contract.versions[source], contract.versions[target]
        self._adapters = adapters
        self.outcome = cache(self._outcome)

    @cached_property
    def changing_names(self) -> set[str]:
        """The keys and attributes of the fields that move, go or are converted."""
        keys = set()
        for steps, _ in fields(self.source.schema.root):
            parent = Data(self.contract, self.source.name, "dict", steps[:-1])
            outcome, kept = self.outcome(parent.child(steps[-1])), self.outcome(parent).data
            if outcome.question or outcome.data != kept.child(steps[-1]):
                keys.add(steps[-1])
        return {name for key in keys if isinstance(key, str) for name in (key, identifier(key))}

    @property
    def words(self) -> str:
        """A pattern for a changing field, a parser or the version's name in a string's code."""
        parsers = (f"{verb}_{self.source.identifier}" for verb in ("parse", "check"))
        names = "|".join(map(re.escape, [*self.changing_names, *parsers]))
        return rf"""((?<!\w)|(?<=\\\w))({names})(?!\w)|^["']{re.escape(self.source.name)}["']$"""

    def concerns(self, data: Data) -> bool:
        return data.contract == self.contract and data.version == self.source.name

    def changes(self, data: Data) -> bool:
        """Whether whoever gets the value whole would find it changed."""
        return self.concerns(data) and self.outcome(data).rebuilt

    def arrival(self, data: Data) -> Data:
        if question := self.outcome(data).question:
            raise Undecidable(question)
        return self.outcome(data).data

    def keeps_truth(self, data: Data) -> bool:
        """An object that keys move into or out of can become empty or absent, or cease to be."""
        steps = self.outcome(data).data.steps
        before, after = _objects(self.source, data.steps), _objects(self.target, steps)
        outcomes = [self.outcome(data.child(key)) for one in before for key in one.properties]
        kept = {None if one.question else one.data.steps[: len(steps) + 1] for one in outcomes}
        is_filled = all(one.required for one in before + after) or (data.form, steps) == (
            "model",
            (),
        )
        return is_filled or kept == {(*steps, key) for one in after for key in one.properties}

    def may_be_absent(self, data: Data) -> bool:
        return not _presence(self.source, data.steps)[0]

    def require_version_free(self, data: Data) -> None:
        """Where the marker decides the version, no field can be renamed."""
        if (
            data.version
            or data.contract != self.contract
            or not self.source.schema.root.at(data.steps)
        ):
            return
        outcome = self.outcome(replace(data, version=self.source.name))
        if outcome.question or outcome.data.steps != data.steps:
            advice = f"parse it as one version, or read it as version {self.target.name} has it"
            raise Undecidable(
                f"{FieldPath(data.steps)} changes, and this may have any version; {advice}"
            )

    def new_fields(self, start: Data, end: Data) -> list[Data]:
        """The fields that lead from the one value to the other in the target version."""
        arrival, origin = self.arrival(end), self.arrival(start).steps
        label, steps, depth = FieldPath(end.steps), arrival.steps, len(origin)
        where = f"{FieldPath(steps)} in version {self.target.name}"
        if not starts_with(steps, origin) or len(steps) == depth or EACH in steps[depth:]:
            raise Undecidable(
                f"{label} moves out of this value, to {where}; decide how to reach it"
            )
        found = [replace(arrival, steps=steps[: n + 1]) for n in range(depth, len(steps))]
        old = [
            replace(end, steps=end.steps[:n]) for n in range(len(start.steps) + 1, len(end.steps))
        ]
        is_renaming = [self.outcome(parent).data for parent in old] == found[:-1]
        if not is_renaming and not all(
            _is_sure_object(self.target, one.steps) for one in found[:-1]
        ):
            raise Undecidable(
                f"{label} is {where}, whose parent may be absent; decide what to do then"
            )
        if _presence(self.source, end.steps) != _presence(self.target, steps):
            moved = f"is {where}, and " if steps != end.steps else ""
            raise Undecidable(
                f"{label} {moved}is absent in other cases than before; decide what that means"
            )
        return found

    def _outcome(self, data: Data) -> FieldOutcome:
        steps, rebuilt, label = data.steps, False, FieldPath(data.steps).label
        for adapter in self._adapters:
            found, version = trace(adapter, steps), f"version {adapter.target}"
            destination = _merged(found)
            conversion = destination.convert
            if any(one.target != destination.target for one in found):
                return FieldOutcome(
                    data, f"{label} goes to several places in {version}; decide which to read"
                )
            if destination.target is None:
                return FieldOutcome(
                    data, f"{label} is gone in {version}; decide what to read in its place"
                )
            if destination.is_marker:
                return FieldOutcome(
                    data, f"{label} has another value in {version}; decide what to do with it"
                )
            if destination.may_differ or destination.is_filled:
                change = f"{label} may be filled in, replaced or left out in {version}"
                return FieldOutcome(data, f"{change}; decide what that means")
            # A model gives a digit string as an int, so that there the converter changes nothing.
            if conversion and not (data.form == "model" and _is_digits(destination)):
                subject = f"{label} lies in a value that" if destination.inside else label
                change = f"{subject} is converted {conversion.how} in {version}"
                return FieldOutcome(data, f"{change}; decide how to read the new value")
            steps, rebuilt = destination.target, rebuilt or destination.rebuilt
        before, after = self.source.schema.root.at(data.steps), self.target.schema.root.at(steps)
        if before and after and not _python_kinds(after, data) <= _python_kinds(before, data):
            kinds = (
                f"{describe(_python_kinds(before, data))} to {describe(_python_kinds(after, data))}"
            )
            return FieldOutcome(
                data, f"{label} changes from {kinds}; decide how to read the new value"
            )
        if before and after and before.constants and not _listed(after) <= _listed(before):
            return FieldOutcome(data, f"{label} gains values; decide what the code does with them")
        if before and after and _defaults_differ(before, after) and self.may_be_absent(data):
            return FieldOutcome(data, f"{label} has another default; decide what its absence means")
        return FieldOutcome(
            replace(data, version=self.target.name, steps=steps), rebuilt=rebuilt or not steps
        )


def _merged(found: list[Destination]) -> Destination:
    """All that any case of a union or a condition does to the field."""
    converted = next((one for one in found if one.convert), found[0])
    is_uneven = any(one.convert != converted.convert for one in found)
    return replace(
        converted,
        rebuilt=any(one.rebuilt for one in found),
        is_marker=any(one.is_marker for one in found),
        is_filled=any(one.is_filled for one in found),
        may_differ=any(one.may_differ for one in found) or (is_uneven and _is_digits(converted)),
    )


def _is_digits(destination: Destination) -> bool:
    convert = destination.convert
    return convert is not None and convert.function in ("digits_to_int", "int_to_digits")


def _defaults_differ(before: Shape, after: Shape) -> bool:
    defaults = (one.annotation("default") for one in (before, after))
    return before.states_default and after.states_default and not same(*defaults)


def _objects(version: Version, steps: Steps) -> list[Variant]:
    shape = version.schema.root.at(steps)
    return [*shape.of_kind("object")] if shape else []


def _presence(version: Version, steps: Steps) -> tuple[bool, int]:
    """Whether a field is always there and, if not, how many branches of its parent have it."""
    parents = _objects(version, steps[:-1])
    is_required = all(steps[-1] in one.required for one in parents)
    return is_required, 0 if is_required else sum(steps[-1] in one.properties for one in parents)


def _is_sure_object(version: Version, steps: Steps) -> bool:
    shape = version.schema.root.at(steps)
    return _presence(version, steps)[0] and shape is not None and shape.kinds == {"object"}


def _python_kinds(shape: Shape, data: Data) -> Kinds:
    is_parsed = data.form == "model" and shape.digits
    return shape.kinds - {"string"} | {"integer"} if is_parsed else shape.kinds


def _listed(shape: Shape) -> set[object]:
    """The values of an enum, where `...` stands for all that no list names."""
    return {...} if shape.constants is None else set(map(identity, shape.constants))
