"""What an adapter does, as operations on a value and on the fields of an object.

Their order is the order of execution. A schema in them is read in the target version's document,
or with `in_source` in the source's: there its `$ref`s resolve.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from schemashim.runtime.values import ABSENT, Object

Keys: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Variable:
    """A parameter of the adapter, or what a `Read` has found."""

    name: str
    path: str | None = None
    """The field that it is read from, in the old version's names. A parameter has none."""


@dataclass(frozen=True)
class Computed:
    """What a hook makes of the source object and its path."""

    hook: str


@dataclass(frozen=True)
class Prepared:
    """An option of a converter that is built once: a `Fraction` or a `ValueTable`."""

    kind: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class IsKind:
    kind: Literal["object", "array"]


@dataclass(frozen=True)
class HasTag:
    key: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Fits:
    """The value, as it was given, is valid under this schema of the source version."""

    schema: Object


@dataclass(frozen=True)
class Resembles:
    """No other branch of the union is more like the unchecked object than this one."""

    schema: Object
    constants: dict[str, list[Any]]
    """The values of each field that may tell the branch."""
    required: Keys


@dataclass(frozen=True)
class Equals:
    variable: Variable
    value: Any


@dataclass(frozen=True)
class IsGiven:
    """The value is not null, and with `nor_blank` not the blank field of a form."""

    nor_blank: bool = False


Condition: TypeAlias = IsKind | HasTag | Fits | Resembles | Equals | IsGiven


@dataclass(frozen=True, kw_only=True)
class Operation:
    rule: int | None = None
    """The line of the rule that asks for it. Without one, the schemas do."""
    place: str = ""
    """The field, as a contract names it."""
    at: str = ""
    """The path of its errors, from the value that it is given."""
    loses: str | None = None
    respells: str | None = None
    """What may come back in another spelling."""
    rejects: str | None = None
    final: bool = False
    """The contract asks for this rejection, so no `unfit` around it may recover."""
    only_undeclared: bool = False
    """It rejects or loses nothing but keys that the source does not declare."""
    is_precaution: bool = False
    """It is proved to reject no valid value that has only declared keys."""


Operations: TypeAlias = tuple[Operation, ...]


@dataclass(frozen=True)
class Read(Operation):
    """Gives a variable the value at a path, in the old version's terms."""

    variable: Variable
    path: Keys
    convert: Convert | None = None
    otherwise: Any = ABSENT


@dataclass(frozen=True)
class Convert(Operation):
    function: str
    """One of `runtime.convert`, or with `is_hook` one of the user's."""
    how: str
    options: Object = field(default_factory=dict)
    skips_null: bool = False
    is_hook: bool = False
    meaning: str = ""


@dataclass(frozen=True)
class Coerce(Operation):
    """Reads an unchecked value as one of these JSON types, as frameworks read "2" as 2."""

    types: tuple[str, ...]
    lax: bool = False
    """A value that is of none stays, unless it may hold the fields that rules are about."""


@dataclass(frozen=True)
class Expect(Operation):
    """Rejects an unchecked value of another type that may hold the fields which rules are about."""

    types: tuple[str, ...]


@dataclass(frozen=True)
class Check(Operation):
    """Rejects the value, or the field at `path` if it is there, unless it fits the schema."""

    schema: Object
    excluded: tuple[str | None, ...] = ()
    """If there are any, these are the only possible values that do not fit."""
    path: Keys | None = None
    in_source: bool = False
    new_place: str = ""
    """The field in the target version, for a rule that would decide about it."""
    narrows: bool = False
    """A number becomes an integer, and so must be exact however it was written."""
    detail: str = ""
    """If it is given, no value fits, and this is the error's text."""


@dataclass(frozen=True)
class Call(Operation):
    function: str


@dataclass(frozen=True)
class Each(Operation):
    """Gives each element of an array to a function. With `omits` that may give `ABSENT`."""

    function: str
    omits: bool = False


@dataclass(frozen=True)
class Attempt(Operation):
    """Decides about a value that the operation finds unrepresentable."""

    operation: Check | Call
    action: Literal["omit", "use", "reject"]
    value: Any = ABSENT
    takes_all: bool = False
    """It also recovers from the rejections that other rules ask for."""


@dataclass(frozen=True)
class Case:
    conditions: tuple[Condition, ...]
    operations: Operations
    keys: Keys | None = None
    """The fields that such values declare, where the case is one branch of a union."""
    is_lacking: bool = False
    """The target has no such branch."""


@dataclass(frozen=True)
class Match(Operation):
    """Runs the first case whose conditions all hold, if any."""

    cases: tuple[Case, ...]

    @property
    def shown(self) -> list[Case]:
        """A case with nothing to do still shields the later ones, unless it cannot overlap them."""
        last = max(index for index, case in enumerate(self.cases) if case.operations)
        return [case for case in self.cases[: last + 1] if case.operations or case.keys is None]


@dataclass(frozen=True)
class Agree(Operation):
    """Runs every case that fits, on a value that stays as it is, and rejects unless all agree.

    Each case has at most one `Call`, and one `Fits`, or for unchecked values one `Resembles`.
    """

    cases: tuple[Case, ...]


@dataclass(frozen=True)
class Split(Operation):
    """Makes any number of payloads of a whole one. Only `adapt_all` takes other than one."""

    name: str
    """That of the source's branch."""
    branch: Object
    """Its schema, in the source."""
    hook: str | None = None
    """Without one, the payload becomes none."""
    results: Object = field(default_factory=dict)
    """The schema of the target's branches that the hook may give."""


@dataclass(frozen=True)
class ReadCopies(Operation):
    """Reads each lone `same_as` copy as its original."""


@dataclass(frozen=True)
class WriteCopies(Operation):
    copies: tuple[tuple[str, str], ...]
    unknown_keys: str


@dataclass(frozen=True)
class Own(Operation):
    """Replaces a parent with a copy, if it is an object, so that fields can be taken from it."""

    path: Keys
    always: bool = False
    is_object: bool = False
    """It and its own parents are sure to be objects."""
    is_discarded: bool = False
    """It goes as a whole, so its fields are only read, and it needs no copy."""


@dataclass(frozen=True)
class Move(Operation):
    """Adapts a field where it stands, if it is there, and then moves it unless it stays."""

    source: Keys
    target: Keys
    operations: Operations = ()
    always: bool = False
    """The field is there in every payload."""
    omits: bool = False
    via: str | None = None
    """The variable that holds the value until a `Put`, since its place is not free yet."""
    stays: int | None = None
    """The parents deeper than this go if the move empties them."""
    only_if: Fits | None = None
    skips_null: bool = False
    """A null stays where it is, and there stands for the object that the value moves into."""
    new_place: str = ""
    meaning: str = ""


@dataclass(frozen=True)
class Hook(Operation):
    """Takes fields out, and leaves what the user's function makes of them in variables."""

    convert: Convert
    sources: tuple[Keys, ...]
    targets: tuple[Keys, ...]
    via: tuple[str, ...]
    gives_tuple: bool = False
    new_place: str = ""


@dataclass(frozen=True)
class Finish(Operation):
    """Gives a hook the object so far, and the function's own value as it was given."""

    convert: Convert


@dataclass(frozen=True)
class Put(Operation):
    """Writes a variable that is not `ABSENT` to its place, and makes the parents."""

    via: str
    target: Keys
    always: bool = False
    parents: Literal["new", "objects", "any"] = "new"
    """Whether they can only have been made here, are objects if present, or may be anything."""


@dataclass(frozen=True)
class Fill(Operation):
    path: Keys
    value: Any
    where: Literal["absent", "always", "present"] = "absent"
    """Only `always` makes the parents."""
    reason: Literal["added", "required", "parent", "entered", "marker", "default"] = "added"


@dataclass(frozen=True)
class Drop(Operation):
    path: Keys


@dataclass(frozen=True)
class Forbid(Operation):
    """Rejects an object that has the field, whose dotted path may hold `*`."""

    path: str
    only_if: Fits | None = None


@dataclass(frozen=True)
class Require(Operation):
    """Rejects an object in which the field's parent is, and the field is not."""

    path: Keys
    new_place: str = ""


@dataclass(frozen=True)
class Dissolve(Operation):
    """Removes a parent whose declared fields have left."""

    path: Keys
    leftovers: Literal["none", "keep", "drop", "reject"]
    """What becomes of its undeclared keys. With `none` it is an object that can have none."""
    or_null: bool = False


@dataclass(frozen=True)
class KeepNull(Operation):
    """Writes null to the target where the object, as it was given, has null at the source."""

    source: Keys
    target: Keys


@dataclass(frozen=True)
class SetAside(Operation):
    """Takes out undeclared keys that the target would take for its own fields; see `Settle`."""

    paths: tuple[Keys, ...]
    via: str


@dataclass(frozen=True)
class Settle(Operation):
    """Compares each key that was set aside with the new field, and applies the policy."""

    via: str
    policy: Literal["reject", "drop", "adopt"]


@dataclass(frozen=True)
class EachEntry(Operation):
    """Gives each value of a map to a function, apart from the declared keys."""

    function: str
    declared: Keys = ()
    patterns: Keys = ()
    """If there are any, only the keys that match one."""
    omits: bool = False


@dataclass(frozen=True)
class Undeclared(Operation):
    """Rejects or drops each undeclared key, unless an object of it alone fits the schema."""

    declared: Keys
    action: Literal["reject", "drop"]
    schema: Object | None = None
