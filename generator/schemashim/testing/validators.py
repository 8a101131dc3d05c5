"""Validators for all the subschemas of one document."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from schemashim.runtime.validation import all_of, compile_schema, subschemas
from schemashim.runtime.values import Object


class Validators:
    """Compiles each definition once, however many subschemas lead to it.

    Where definitions refer to each other in circles, each subschema leads to most of the document.
    """

    def __init__(self, schema: Object) -> None:
        self._schema = schema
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
        if (name := str(id(node))) in self._referring:
            return self._are_valid({name: value})
        if id(node) not in self._tests:
            self._tests[id(node)] = compile_schema(all_of(self._schema, [node])).is_valid, node
        return self._tests[id(node)][0](value)


def _inner(node: Any) -> Iterator[Any]:
    for _, child in subschemas(node):
        yield from (child, *_inner(child))
