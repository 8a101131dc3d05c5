"""The statements and expressions of an adapter, in no particular language.

An expression is a `Node`, a JSON scalar, or a list, tuple or dict of expressions.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from schemashim.ir.operations import Keys, Resembles
from schemashim.runtime.values import ABSENT, Object

Expression: TypeAlias = Any


class Node:
    """An expression that is not a literal."""


@dataclass(frozen=True)
class Reserved(Node):
    """A variable that every function may have."""

    name: Literal["old", "new", "path"]


OLD, NEW, PATH = Reserved("old"), Reserved("new"), Reserved("path")


@dataclass(frozen=True)
class Local(Node):
    name: str
    owner: tuple[Hashable, ...] = ()
    """Keeps apart the variables of one name that inlined functions have."""


@dataclass(frozen=True)
class InPlace(Node):
    """Whether a callee may edit its argument. With None, the caller's own flag is passed on."""

    value: bool | None = None


@dataclass(frozen=True)
class Given(Node):
    """A value from the contract, which may hold `ABSENT`, variables and prepared options."""

    value: Any
    is_stored: bool = False
    """It becomes part of the result, which must not share it with the caller."""


NOTHING = Given(ABSENT)


@dataclass(frozen=True)
class Field(Node):
    """A field that is known to be there."""

    owner: Expression
    path: Keys


@dataclass(frozen=True)
class Get(Node):
    """A field that may be missing. Each of its parents is an object, or missing too."""

    owner: Expression
    path: Keys
    or_absent: bool = False
    """A missing field gives `ABSENT`. Otherwise it may also give null."""


@dataclass(frozen=True)
class Has(Node):
    """Whether `Get` would find the field."""

    owner: Expression
    path: Keys


@dataclass(frozen=True)
class Pop(Node):
    owner: Expression
    key: str
    or_absent: bool = False


@dataclass(frozen=True)
class Copy(Node):
    """A shallow copy of an object."""

    value: Expression
    unless_in_place: bool = False


@dataclass(frozen=True)
class Is(Node):
    """Compares with null or a sentinel."""

    value: Expression
    other: Expression


@dataclass(frozen=True)
class IsAmong(Node):
    value: Expression
    choices: tuple[str | None, ...]


@dataclass(frozen=True)
class IsContainer(Node):
    value: Expression
    kind: Literal["object", "array"]
    is_plain: bool = False
    """Only the class that a JSON parser makes counts."""


@dataclass(frozen=True)
class HasExactType(Node):
    value: Expression
    json_type: str


@dataclass(frozen=True)
class IsEmpty(Node):
    value: Expression


@dataclass(frozen=True)
class Not(Node):
    test: Expression


@dataclass(frozen=True)
class And(Node):
    tests: tuple[Expression, ...]


@dataclass(frozen=True)
class Or(Node):
    tests: tuple[Expression, ...]


@dataclass(frozen=True)
class Conditional(Node):
    test: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True)
class Helper(Node):
    """A name in the runtime, as Python spells it."""

    module: str
    name: str


@dataclass(frozen=True)
class UserHook(Node):
    name: str


@dataclass(frozen=True)
class Validator(Node):
    """The object that validates the source version, or the target."""

    in_source: bool


@dataclass(frozen=True)
class Subschema(Node):
    """A `Constraint`, built once under a name that is made from the stem."""

    stem: str
    schema: Object
    in_source: bool = False


@dataclass(frozen=True)
class UnionBranch(Node):
    """A `Branch` of the source, built once under a name that is made from the stem."""

    stem: str
    test: Resembles


@dataclass(frozen=True)
class KeySet(Node):
    """A set of keys, built once under a name that is made from the stem."""

    stem: str
    keys: Keys


@dataclass(frozen=True)
class Method(Node):
    owner: Expression
    name: str


@dataclass(frozen=True)
class Invoke(Node):
    """A call. Options that are None, False or empty are left out."""

    callee: Expression
    arguments: tuple[Expression, ...]
    options: dict[str, Expression] = field(default_factory=dict)


@dataclass(frozen=True)
class PathTo(Node):
    """The path of the function's own value, followed by the steps of `at`."""

    at: str


@dataclass(frozen=True)
class Callback(Node):
    """One of the adapter's functions, with all but its value and `InPlace` given."""

    function: str
    variables: tuple[str, ...]
    path: PathTo | None
    step: Literal["index", "key"] | None = None
    """The helper that calls it knows this last step of the path."""


@dataclass(frozen=True)
class Apply(Node):
    """A direct call of one of the adapter's functions."""

    callback: Callback
    value: Expression
    in_place: InPlace


@dataclass(frozen=True)
class Deferred(Node):
    """A function without parameters."""

    value: Expression


@dataclass(frozen=True)
class Start:
    """Gives `NEW` its first value. Type checkers are told that it may be anything."""

    value: Expression


@dataclass(frozen=True)
class StartWithout:
    """`NEW` starts as a copy of `OLD` without these fields, which go to variables."""

    taken: dict[str, Local]


@dataclass(frozen=True)
class Declare:
    """The variable is `ABSENT` until it is assigned."""

    variable: Local


@dataclass(frozen=True)
class Assign:
    target: Expression
    """A variable or a `Field`, or a tuple of variables for a value that is unpacked."""
    value: Expression


@dataclass(frozen=True)
class Write:
    """Sets a field that may be new, and makes its parents; see `ir.Put` for their kinds."""

    owner: Expression
    path: Keys
    value: Expression
    parents: Literal["new", "objects", "any"] = "new"


@dataclass(frozen=True)
class SetDefault:
    owner: Expression
    key: str
    value: Expression


@dataclass(frozen=True)
class Delete:
    owner: Expression
    key: str
    may_be_absent: bool = False


@dataclass(frozen=True)
class MakeInteger:
    """Makes a whole number an exact integer, or rejects it where the language cannot."""

    target: Expression
    at: str


@dataclass(frozen=True)
class Run:
    call: Expression


@dataclass(frozen=True)
class If:
    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block = ()


@dataclass(frozen=True)
class For:
    element: Local
    elements: Expression
    body: Block


@dataclass(frozen=True)
class Try:
    """Puts the place in front of the path of any error that the body raises."""

    body: Block
    place: Expression


@dataclass(frozen=True)
class Raise:
    error: Invoke


@dataclass(frozen=True)
class Return:
    value: Expression
    is_typed: bool = True
    """A type checker accepts the value as the function's result."""


Statement: TypeAlias = (
    Start
    | StartWithout
    | Declare
    | Assign
    | Write
    | SetDefault
    | Delete
    | MakeInteger
    | Run
    | If
    | For
    | Try
    | Raise
    | Return
)
Block: TypeAlias = Sequence[Statement]
