"""The checks that an adapter makes where its result cannot be proved valid."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from schemashim.core.errors import Unrepresentable
from schemashim.core.faults import Fault, fault_finder
from schemashim.core.validation import all_of, compile_schema, resolve, rewritten
from schemashim.core.values import ABSENT, WRITTEN, Object, mapped

from .fields import PARTIAL
from .judge import Judge


class Constraint:
    """A schema whose references lead into a version's document. It is compiled on first use."""

    def __init__(self, version: Judge[Any], schema: Object) -> None:
        self._version = version
        self._schema = schema

    @cached_property
    def _document(self) -> Object:
        whole = self._version.schema

        def spelt_out(node: Object, _: Object) -> Object:
            pointer = unquote(node.get("$ref", "#/$defs/name"))[1:]
            if pointer.rpartition("/")[0] != "/$defs":
                del node["$ref"]
                part = resolve(whole, pointer)
                own = (
                    {k: v for k, v in part.items() if k not in ("$schema", "$defs")}
                    if part is whole
                    else part
                )
                node["allOf"] = [*node.get("allOf", ()), own]
            return node

        return all_of(whole, [rewritten(self._schema, spelt_out)])

    @cached_property
    def _is_valid(self) -> Callable[[Any], bool]:
        return compile_schema(self._document).is_valid

    @cached_property
    def _find_fault(self) -> Callable[[Any], Fault | None]:
        return fault_finder(self._document)

    def fits(self, value: Any) -> bool:
        return value is not ABSENT and self._is_valid(_as_written(value))

    def require(self, value: Any, *, at: str = "", final: bool = False) -> None:
        if not self.fits(value) and not PARTIAL.get():
            fault = (value is not ABSENT and self._find_fault(_as_written(value))) or Fault(
                "it needs a value", ""
            )
            error = Unrepresentable(
                f"{self._version.title} cannot hold this: {fault.expected}", fault.path, final=final
            )
            error.nest_under(at)
            raise error


def _as_written(value: Any) -> Any:
    """A float that was rounded from the text is judged as the number that stood there."""
    written = WRITTEN.get(None)
    return (
        mapped(value, lambda one: written[id(one)][1] if id(one) in written else one)
        if written
        else value
    )


def exact_integer(value: Any) -> Any:
    """A whole number that a float holds only roughly, such as 1e23, as it was written."""
    rounded = WRITTEN.get({}).get(id(value))
    return int(rounded[1]) if rounded else value
