"""Validators for all the subschemas of one document."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from schemashim.runtime.validation import all_of, compile_schema, subschemas
from schemashim.runtime.values import Object


class Validators:
    """Each subschema gets a validator of its own, until one for all of them would be cheaper.

    Where definitions refer to each other in circles, each subschema leads to most of the document.
    """

    def __init__(self, schema: Object) -> None:
        self._schema = schema
        self._allowance = 2 * len(schema.get("$defs", ()))
        """The definitions that may yet be compiled for single subschemas."""
        # By the identity of the node, which is kept alive beside its validator.
        self._tests: dict[int, tuple[Callable[[Any], bool], Any]] = {}

    @cached_property
    def _referring(self) -> Object:
        return {str(id(node)): node for node in _inner(self._schema) if "$ref" in repr(node)}

    @cached_property
    def _are_valid(self) -> Callable[[Any], bool]:
        """One validator for all that refer to definitions, each under a key of its own."""
        return compile_schema(all_of(self._schema, [{"properties": self._referring}])).is_valid

    def accepts(self, node: Any, value: Any) -> bool:
        if id(node) not in self._tests:
            self._tests[id(node)] = self._test(node), node
        return self._tests[id(node)][0](value)

    def _test(self, node: Any) -> Callable[[Any], bool]:
        if self._allowance < 0 and (name := str(id(node))) in self._referring:
            return lambda value: self._are_valid({name: value})
        own = all_of(self._schema, [node])
        self._allowance -= len(own["$defs"])
        return compile_schema(own).is_valid


def _inner(node: Any) -> Iterator[Any]:
    for _, child in subschemas(node):
        yield from (child, *_inner(child))
