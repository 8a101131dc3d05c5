"""Some subschemas of a document, and the shapes that lead to any of them."""

from collections.abc import Iterable

from schemashim.schema.shape import Schema, Shape


class Targets:
    def __init__(self, pointers: Iterable[str]) -> None:
        self._definitions: set[str] = set()
        self._holders: set[str] = set()
        """The pointers of the targets, and of all that lies around one."""
        for pointer in pointers:
            tokens = pointer.split("/")
            is_defined = pointer.startswith("/$defs/")
            self._definitions.update(tokens[2:3] if is_defined else ())
            lengths = range(3 if is_defined else 1, len(tokens) + 1)
            self._holders.update("/".join(tokens[:length]) for length in lengths)
        self._masks: dict[Schema, int] = {}

    def are_in(self, shape: Shape) -> bool:
        """Whether one lies in the shape, or in a definition that the shape leads to."""
        if any(at in self._holders for option in shape.options for at in option):
            return True
        if shape.schema not in self._masks:
            bits = shape.schema.bits
            self._masks[shape.schema] = sum(bits.get(name, 0) for name in self._definitions)
        return bool(self._definitions and shape.reached & self._masks[shape.schema])
