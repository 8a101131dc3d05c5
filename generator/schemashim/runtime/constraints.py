"""The checks that an adapter makes where its result cannot be proved valid."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any
from urllib.parse import unquote

from .errors import Unrepresentable
from .faults import Fault, fault_finder
from .judge import Judge
from .validation import all_of, compile_schema, resolve, rewritten, without_required
from .values import ABSENT, INCOMPLETE, PARTIAL, WRITTEN, Object, mapped


class Condition:
    """A schema whose references lead into a version's document. It is compiled on first use."""

    def __init__(self, version: Judge[Any], schema: Object) -> None:
        self._version = version
        self._schema = schema

    @cached_property
    def _document(self) -> Object:
        whole, own = self._version.schema, self._schema
        own = rewritten(own, partial(_spelt_out, whole))
        return all_of(whole, [own])

    @cached_property
    def _is_valid(self) -> Callable[[Any], bool]:
        return compile_schema(self._document).is_valid

    @cached_property
    def _find_fault(self) -> Callable[[Any], Fault]:
        return fault_finder(self._document)

    def fits(self, value: Any) -> bool:
        try:
            return value is not ABSENT and self._is_valid(_as_written(value))
        except ValueError:  # The validator refuses subclasses of `str`, such as `Blank`.
            return self._is_valid(_with_plain_text(value))

    def require(self, value: Any, *, at: str = "", final: bool = False) -> None:
        if not self.fits(value) and not PARTIAL.get():
            absence = Fault("it needs a value", "")
            expected, path = (
                absence if value is ABSENT else self._find_fault(_with_plain_text(value))
            )
            detail = f"{self._version.title} cannot hold this: {expected}"
            error = Unrepresentable(detail, path, final=final)
            error.nest_under(at)
            raise error


class Constraint(Condition):
    """A condition on what an adapter writes, which may lack members if the result is partial."""

    @cached_property
    def _is_valid_in_part(self) -> Callable[[Any], bool]:
        return compile_schema(without_required(self._document)).is_valid

    def fits(self, value: Any) -> bool:
        if Condition.fits(self, value):
            return True
        may_lack_members = PARTIAL.get() or INCOMPLETE.get()
        return may_lack_members and (
            value is ABSENT or self._is_valid_in_part(_with_plain_text(value))
        )


def _spelt_out(whole: Object, node: Object, _: Object) -> Object:
    """Inline a `$ref` that points to anything other than a whole definition."""
    pointer = unquote(node.get("$ref", "#/$defs/name"))[1:]
    if pointer.rpartition("/")[0] != "/$defs":
        del node["$ref"]
        root = {key: value for key, value in whole.items() if key not in ("$schema", "$defs")}
        node["allOf"] = [*node.get("allOf", ()), resolve(whole, pointer) if pointer else root]
    return node


def _as_written(value: Any) -> Any:
    """Replace each rounded float with the exact number from the JSON text."""
    if written := WRITTEN.get(None):
        return mapped(value, lambda one: written[id(one)][1] if id(one) in written else one)
    return value


def _with_plain_text(value: Any) -> Any:
    return mapped(_as_written(value), lambda one: str(one) if isinstance(one, str) else one)


def exact_integer(value: Any) -> Any:
    """Return the exact integer from the JSON text for a rounded float, such as 1e23."""
    rounded = WRITTEN.get({}).get(id(value))
    return int(rounded[1]) if rounded else value
