"""What becomes of each field along a chain of adapters."""

from dataclasses import dataclass, replace
from functools import cached_property

from schemashim.backends.python.runtime.convert.numbers import digits_to_int, int_to_digits
from schemashim.commands.codemod.values import Data, Value, data_in
from schemashim.compiler.linking.model import plans_between
from schemashim.compiler.linking.trace import trace
from schemashim.compiler.project import Planned
from schemashim.core.values import identity
from schemashim.schema.kinds import Kinds, describe
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape
from schemashim.source.findings import WrongCall, suggest
from schemashim.source.names import identifier


@dataclass(frozen=True)
class Outcome:
    data: Data
    """The value's place in the target version, unless there is a question."""
    question: str | None = None
    rebuilt: bool = False
    """Something inside the value changes."""


class Route:
    def __init__(self, planned: Planned, source: str, target: str) -> None:
        contract = planned.contract
        for name in (source, target):
            if name not in contract.versions:
                raise WrongCall(
                    f"{contract.name} has no version {name}. {suggest(name, contract.versions)}"
                )
        plans = plans_between(planned.plans, source, target)
        if not plans:
            raise WrongCall(
                f"No declared mappings lead from {contract.name} version {source} to {target}."
            )
        self.contract = contract.name
        self.source, self.target = contract.versions[source], contract.versions[target]
        self._plans = plans
        self._outcomes: dict[Data, Outcome] = {}

    @cached_property
    def changing_names(self) -> set[str]:
        """How code spells a read of each field that moves, goes or is converted."""
        found = set()
        for steps, _ in fields(self.source.schema.root):
            outcome = self.outcome(Data(self.contract, self.source.name, "dict", steps))
            if isinstance(key := steps[-1], str) and (
                outcome.question or outcome.data.steps != steps
            ):
                found |= {f".{identifier(key)}", f"'{key}'", f'"{key}"'}
        return found

    def concerns(self, data: Data) -> bool:
        return data.contract == self.contract and data.version == self.source.name

    def changes(self, value: Value) -> bool:
        """Whether whoever gets the value whole would find it changed."""
        outcomes = (self.outcome(data) for data in data_in(value) if self.concerns(data))
        return any(outcome.rebuilt and not outcome.question for outcome in outcomes)

    def keeps_truth(self, value: Value) -> bool:
        """A dict whose keys move can become empty, or cease to be."""
        if not isinstance(value, Data) or value.form == "model" or not self.concerns(value):
            return True
        places = (self.source, value.steps), (self.target, self.outcome(value).data.steps)
        shapes = filter(None, (version.schema.root.at(steps) for version, steps in places))
        objects = (variant for shape in shapes for variant in shape.of_kind("object"))
        return all(variant.required or not variant.properties for variant in objects)

    def outcome(self, data: Data) -> Outcome:
        if data not in self._outcomes:
            self._outcomes[data] = self._outcome(data)
        return self._outcomes[data]

    def _outcome(self, data: Data) -> Outcome:
        steps, rebuilt, label = data.steps, False, FieldPath(data.steps).label
        for plan in self._plans:
            fate, *others = trace(plan, steps)
            version = f"version {plan.target.name}"
            conversion = fate.conversion
            if others:
                return Outcome(
                    data, f"{label} goes to several places in {version}; decide which to read"
                )
            if fate.target is None:
                return Outcome(
                    data, f"{label} is gone in {version}; decide what to read in its place"
                )
            if fate.is_marker:
                return Outcome(
                    data, f"{label} has another value in {version}; decide what to do with it"
                )
            # A model gives a digit string as an int, so that there the converter changes nothing.
            if conversion and not (
                data.form == "model" and conversion.function in (digits_to_int, int_to_digits)
            ):
                change = f"{label} is converted {conversion.sentence} in {version}"
                return Outcome(data, f"{change}; decide how to read the new value")
            steps, rebuilt = fate.target, rebuilt or fate.rebuilt
        before, after = self.source.schema.root.at(data.steps), self.target.schema.root.at(steps)
        if before and after and not _python_kinds(after, data) <= _python_kinds(before, data):
            kinds = (
                f"{describe(_python_kinds(before, data))} to {describe(_python_kinds(after, data))}"
            )
            return Outcome(data, f"{label} changes from {kinds}; decide how to read the new value")
        if before and after and before.constants and not _listed(after) <= _listed(before):
            return Outcome(data, f"{label} gains values; decide what the code does with them")
        return Outcome(
            replace(data, version=self.target.name, steps=steps), rebuilt=rebuilt or not steps
        )


def _python_kinds(shape: Shape, data: Data) -> Kinds:
    is_parsed = data.form == "model" and shape.digits
    return shape.kinds - {"string"} | {"integer"} if is_parsed else shape.kinds


def _listed(shape: Shape) -> set[object]:
    """The values of an enum, where `...` stands for all that no list names."""
    return {...} if shape.constants is None else set(map(identity, shape.constants))
