"""What every converter provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from schemashim.contract.cursor import Cursor
from schemashim.contract.variables import Param, Sibling
from schemashim.runtime.errors import ContractError
from schemashim.runtime.paths import EACH
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.kinds import ALL_KINDS, Kinds, describe
from schemashim.schema.shape import Schema, Shape


class Misfit(Exception):
    """The converter does not fit these two fields. The message says what it needs."""


@dataclass(frozen=True)
class FieldPair:
    """The source and the target field of a conversion."""

    source: Shape
    target: Shape
    up: bool
    lossy: bool = False
    drop_keys: bool = False

    @property
    def source_kinds(self) -> Kinds:
        return self.source.kinds - {"null"}

    @property
    def target_kinds(self) -> Kinds:
        return self.target.kinds - {"null"}

    def drops_keys_beside(self, *used: object) -> bool:
        """Whether an element's other keys may be dropped. Declared keys need `lossy`."""
        element = self.source.child(EACH)
        declared = element.children().keys() - {*used, EACH} if element else ()
        return self.lossy or (self.drop_keys and not declared)

    def starts_from(self, one: Kinds | set[str], other: Kinds | set[str]) -> bool:
        """Return True from `one` to `other`, False for the reverse, or raise `Misfit`."""
        if self.source_kinds and self.target_kinds:
            if self.source_kinds <= one and self.target_kinds <= other:
                return True
            if self.source_kinds <= other and self.target_kinds <= one:
                return False
        raise Misfit(f"it joins {describe(frozenset(one))} and {describe(frozenset(other))}")


@dataclass(frozen=True)
class Prepared:
    """An argument that the generated module builds once, as `factory(*arguments)`."""

    factory: type
    arguments: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Conversion:
    """A converter in one direction."""

    function: Callable[..., Any] | str
    """A function of `runtime.convert`, or the name of a hook."""
    sentence: str
    options: dict[str, Any] = field(default_factory=dict)
    """The function's keyword arguments. Those that are None or False are not passed."""
    produces: Object | None = None
    """A schema that every result fits, where one is known."""
    reads: Shape | None = None
    """What the value must be, where its own schema states no type. Any other is rejected."""
    rejects: str | None = None
    loses: str | None = None
    respells: str | None = None
    """What may be spelt differently after a round trip, such as "leading zeros"."""
    sees_null: bool = False
    gives_tuple: bool = False
    param_shapes: dict[str, Shape] = field(default_factory=dict)
    """The shape that each `{param: ...}` in the options must have."""

    @property
    def name(self) -> str:
        return self.function if isinstance(self.function, str) else self.function.__name__

    @property
    def is_hook(self) -> bool:
        return isinstance(self.function, str)

    def result(self, value: Any) -> Any:
        """Convert a constant. Return `ABSENT` if it is rejected, or if that needs a payload."""
        if value is None and not self.sees_null:
            return None
        if isinstance(self.function, str) or any(variables_in(self.options)):
            return ABSENT
        if self.reads and not self.reads.accepts(value):
            return ABSENT
        options = {
            name: option.factory(*option.arguments) if isinstance(option, Prepared) else option
            for name, option in self.options.items()
            if option is not None
        }
        try:
            return self.function(value, **options)
        except ContractError:
            return ABSENT


def variables_in(value: Any) -> Iterator[Param | Sibling]:
    if isinstance(value, Param | Sibling):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from variables_in(member)


class Converter(ABC):
    name: ClassVar[str]
    can_change_meaning: ClassVar[bool] = True

    @classmethod
    @abstractmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        """The converter with these options, or None after a refusal."""

    @abstractmethod
    def join(self, pair: FieldPair) -> Conversion:
        """Return the conversion between two fields, or raise `Misfit`."""

    @property
    def usual_sides(self) -> tuple[Object, Object] | None:
        """The schemas that stand in for an old and a new field that state no type."""
        return None

    def conversion(self, pair: FieldPair) -> Conversion:
        """As `join`, but a field of any type, such as an undeclared key, gets a type that fits."""
        try:
            return self.join(pair)
        except Misfit:
            if sides := self.usual_sides:
                usual = sides if pair.up else sides[::-1]
                # The other field's type may show that the converter runs the other way round.
                for source, target in (usual, usual[::-1]):
                    with suppress(Misfit):
                        return self._join_as(pair, source, target)
            raise

    def _join_as(self, pair: FieldPair, source: Object, target: Object) -> Conversion:
        reads, writes = _typed(pair.source, source), _typed(pair.target, target)
        conversion = self.join(replace(pair, source=reads, target=writes))
        return conversion if reads is pair.source else replace(conversion, reads=reads)

    @property
    def constants(self) -> list[Any]:
        """The option values that may be a `Param` or a `Sibling`."""
        return []


def _typed(shape: Shape, stand_in: Object) -> Shape:
    if shape.kinds != ALL_KINDS:
        return shape
    return Schema({"anyOf": [stand_in, {"type": "null"}]} if stand_in else {}, {}).root


def rounding(pair: FieldPair, what: str, *, possible: bool = True) -> dict[str, Any]:
    """A value that the target cannot hold exactly is rounded down if lossy, and else rejected."""
    if not possible:
        return {}
    return {"loses": f"{what} is rounded down"} if pair.lossy else {"rejects": what}
