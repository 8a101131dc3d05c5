"""What the operations of one adapter share: its functions so far, its variables and its names."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import or_
from typing import Any, Literal, NamedTuple

from schemashim.compiler.linking.model import ObjectPlan, Plan, Slot
from schemashim.contract import model, variables
from schemashim.contract.converters import base
from schemashim.ir import operations as ir
from schemashim.ir.adapters import CALLING, inside
from schemashim.runtime.paths import EACH, Steps, join
from schemashim.runtime.values import ABSENT
from schemashim.schema.kinds import FACT, MEANS
from schemashim.schema.paths import FieldPath
from schemashim.schema.shape import Shape
from schemashim.source.names import Namespace, singular, snake_case

_EDITING = (
    ir.Convert, ir.Own, ir.Hook, ir.Put, ir.Fill, ir.Drop, ir.Dissolve, ir.KeepNull, ir.SetAside,
    ir.ReadCopies, ir.WriteCopies, ir.Coerce, ir.Finish,
)  # fmt: skip


class Mode(NamedTuple):
    """What may be assumed of a value, and what must be checked."""

    is_lenient: bool = False
    """The value is unchecked traffic, in which any field may be absent or of another type."""
    enforces: bool = True
    """A value that the target cannot hold is the adapter's to reject, and not the application's."""
    patch: Literal["", "plain", "merge"] = ""
    """In a patch an absent field stays as it is stored. In a merge patch a null removes it."""
    is_unfinished: bool = False
    """An `after` hook further out may yet supply what is missing."""
    may_be_incomplete: bool = False
    """The value has been checked, but it may lack required fields."""


class Unit(NamedTuple):
    """A function in the making, for a node of the plan."""

    node: int
    kind: Literal["value", "element", "object", "branch", "root", "finished", "unfinished"]
    branch: int = 0
    """An index into the node's object plans."""
    mode: Mode = Mode()

    @property
    def label(self) -> str:
        """Its name until the adapter is complete."""
        return f"{self.kind}-{self.node}-{self.branch}-{tuple(self.mode)}"


class Traits(NamedTuple):
    """What callers must know of some operations. They only ever grow, so recursion settles."""

    acts: bool = False
    edits: bool = False
    fails: bool = False
    may_not_fit: bool = False
    """It can fail in a way that any `unfit` recovers from."""
    is_undecided: bool = False
    """It rejects what the target's schema does not allow, and no rule says so."""

    def __or__(self, other: "Traits") -> "Traits":
        return Traits._make(map(or_, self, other))


class Context:
    def __init__(
        self, plan: Plan, lower_value: "Callable[[Context, int], list[ir.Operation]]"
    ) -> None:
        self.plan = plan
        self.lower_value = lower_value
        """Gives the operations for a node: the strict ones, or the lenient."""
        self.mode = Mode()
        """That of the value which is being lowered."""
        self.units: dict[str, Unit] = {}
        self.traits: dict[str, Traits] = {}
        self.waiting = OrderedDict[Unit, None]()
        """The units to lower, each once, from the end."""
        self.current: Unit | None = None
        self.callers: dict[str, dict[Unit, None]] = {}
        self.replaced: set[Slot] = set()
        """The values that an `unfit` may replace or leave out."""
        constants = (value for rule in plan.mapping.rules for value in rule.constants)
        self._names = Namespace(v.name for v in constants if isinstance(v, variables.Param))
        self._variables: dict[object, str] = {}
        actions = {rule.unfit.action for rule in plan.mapping.rules if rule.unfit}
        self.has_unfit = bool(actions or plan.unfit == "omit")

    @contextmanager
    def using(self, mode: Mode) -> Iterator[None]:
        outer, self.mode = self.mode, mode
        yield
        self.mode = outer

    def need(self, unit: Unit) -> str | None:
        """The label of the unit in the present mode, unless it does nothing as far as is known."""
        unit = unit._replace(mode=self.mode)
        if (label := unit.label) not in self.units:
            self.units[label], self.traits[label] = unit, Traits()
            self.waiting[unit] = None
        if self.current:
            self.callers.setdefault(label, {})[self.current] = None
        return label if self.traits[label].acts else None

    def traits_of(self, operations: ir.Operations) -> Traits:
        total = Traits()
        for one in operations:
            inner = (
                self.traits[one.function]
                if isinstance(one, CALLING)
                else self.traits_of(inside(one))
            )
            recovers = isinstance(one, ir.Attempt)
            edits = isinstance(one, _EDITING) or bool(one.loses)
            edits |= isinstance(one, ir.Check) and one.narrows
            edits |= isinstance(one, ir.Move) and one.source != one.target
            own = Traits(
                not isinstance(one, ir.Read),
                edits,
                bool(one.rejects),
                bool(one.rejects) and not one.final,
                isinstance(one, ir.Check | ir.Require) and bool(one.new_place) and not one.final,
            )
            if recovers:
                inner = inner._replace(may_not_fit=False, is_undecided=False)
            total = total | own | inner
        return total

    def name(self, stem: str, owner: object) -> str:
        if (stem, owner) not in self._variables:
            self._variables[stem, owner] = self._names.claim(stem)
        return self._variables[stem, owner]

    def value(self, value: Any) -> Any:
        """A constant of a rule, with the IR's own stand-ins in it."""
        match value:
            case variables.Param(name):
                return ir.Variable(name)
            case variables.Sibling() if value in self.plan.unread:
                return self.value(self.plan.unread[value])
            case variables.Sibling(path):
                return ir.Variable(self.name(noun(path, "value"), value), str(path))
            case model.ComputedDefault(hook):
                return ir.Computed(hook)
            case base.Prepared(factory, arguments):
                return ir.Prepared(factory.__name__, arguments)
            case dict():
                return {
                    key: self.value(member) for key, member in value.items() if member is not ABSENT
                }
        return value

    def convert(
        self, conversion: base.Conversion, rule: model.Rule | None, **fields: Any
    ) -> ir.Convert:
        return ir.Convert(
            conversion.name,
            conversion.sentence,
            {
                key: self.value(value)
                for key, value in conversion.options.items()
                if value is not None and value is not False
            },
            is_hook=conversion.is_hook,
            rule=line(rule),
            loses=conversion.loses,
            respells=conversion.respells,
            rejects=conversion.rejects,
            **fields,
        )


def keys(path: Steps) -> ir.Keys:
    return tuple(map(str, path))


def names_at(plan: ObjectPlan, source: Steps) -> dict[str, Any]:
    """Where a field of the source is, for people and for errors."""
    place = plan.where.child(source).source
    return {"place": str(place), "at": join(place.steps[len(plan.where.source.steps) :])}


def new_place(plan: ObjectPlan, target: Steps) -> str:
    return str(plan.where.child(target=target).target)


def line(rule: model.Rule | None) -> int | None:
    return rule.position.line if rule and (rule.old or rule.new) else None


def noun(path: FieldPath, otherwise: str) -> str:
    """A name for the value at a path."""
    keys = [step for step in path.steps if step is not EACH]
    if not keys and path.definition in (None, "#"):
        name = otherwise
    else:
        name = snake_case(keys[-1] if keys else str(path.definition).rstrip("#").rpartition("/")[2])
    for step in path.steps[::-1]:
        if step is not EACH:
            break
        name = singular(name)
    return snake_case(name)


def meaning(shape: Shape) -> str:
    means = ", ".join(f"{key} {value}" for key, value in (shape.annotation(MEANS) or {}).items())
    text = ": ".join(filter(None, (shape.annotation(FACT), means)))
    return f" ({text})" if text else ""
