"""Applying an adapter's functions to the parts of a payload, with the path kept for errors."""

from collections.abc import Callable, Collection, Sequence
from operator import length_hint
from typing import Any, TypeAlias

from schemashim.core.paths import join, lookup
from schemashim.core.validation import all_of, compile_schema, resolve
from schemashim.core.values import ABSENT, Object, same

from .errors import ContractError, Unrepresentable
from .judge import Judge

Adapt: TypeAlias = Callable[[Any], Any]


def within(adapt: Adapt, value: Any, *, at: str) -> Any:
    try:
        return adapt(value)
    except ContractError as error:
        error.nest_under(at)
        raise


def each(adapt: Adapt, values: Sequence[Any], *, at: str = "") -> list[Any]:
    remaining = iter(values)
    try:
        return [adapt(value) for value in remaining]
    except ContractError as error:
        error.nest_under(str(len(values) - length_hint(remaining) - 1))
        error.nest_under(at)
        raise


class Patterns:
    """The keys that a map describes."""

    def __init__(self, patterns: list[str]) -> None:
        self.match = compile_schema({"anyOf": [{"pattern": one} for one in patterns]}).is_valid


def each_value(
    adapt: Adapt, result: Object, declared: Collection[str] = (), only: Patterns | None = None
) -> None:
    """Adapt, in place, the entries of a map apart from its declared keys."""
    for key, value in result.items():
        if key not in declared and (only is None or only.match(key)):
            try:
                result[key] = adapt(value)
            except ContractError as error:
                error.nest_under(join([key]))
                raise


def by_branch(judge: Judge[Any], value: Any, branches: dict[tuple[str, ...], Adapt | None]) -> Any:
    """Adapt a value of a union that has no discriminator. The keys are pointers to its branches."""
    results = [
        adapt(value) if adapt else value
        for pointers, adapt in branches.items()
        if judge.part(*pointers).is_valid(value)
    ]
    if not results or not all(same(results[0], result) for result in results[1:]):
        raise Unrepresentable("this fits several branches of a union, and their rules disagree")
    return results[0]


def fits(judge: Judge[Any], value: Any, *options: tuple[str, ...]) -> bool:
    """Whether the value is valid under all the subschemas of some option."""
    return any(judge.part(*option).is_valid(value) for option in options)


def require_shape(judge: Judge[Any], source: Object, path: str, *options: tuple[str, ...]) -> None:
    """A key that a condition or only some branches declare may hold anything."""
    value = lookup(source, path)
    if value is not ABSENT and not fits(judge, value, *options):
        raise Unrepresentable("this is not the value that the schema describes here", path)


def unbox(box: Object) -> Any:
    """An element is adapted as the only field of a box where a rule moves or replaces it whole."""
    if "element" not in box:
        raise Unrepresentable("no value arrives for this element")
    return box["element"]


class Room:
    """Whether an object of the target can hold an undeclared entry."""

    _KEYWORDS = ("additionalProperties", "patternProperties", "propertyNames")

    def __init__(self, judge: Judge[Any], pointers: list[str]) -> None:
        self._judge = judge
        self._pointers = pointers
        self._fits: Callable[[Object], bool] | None = None

    def __call__(self, entry: Object) -> bool:
        if self._fits is None:
            schema = self._judge.schema
            nodes = [resolve(schema, pointer) for pointer in self._pointers]
            parts = [{key: node[key] for key in self._KEYWORDS if key in node} for node in nodes]
            self._fits = compile_schema(all_of(schema, parts)).is_valid
        return self._fits(entry)
