"""The headers and cookies that a route touches, as parts of a message, and back."""

from collections.abc import Callable

from ...values import Object
from .parameters import Pair
from .parts import Part, cookie_pairs, cookie_text, header_lines
from .routes import MessageRoute


class HeaderParts:
    def __init__(self, route: MessageRoute, lines: Callable[[str], list[str]]) -> None:
        """`lines` gives those of one header."""
        self._route = route
        self._parts: dict[str, Part] = {}
        if "header" in route.parts:
            declared = route.declared["header"]
            pairs = [Pair(name, line, line) for name in declared for line in lines(name)]
            self._parts["header"] = Part("header", declared, pairs)
        if "cookie" in route.parts:
            pairs = cookie_pairs(lines("cookie"))
            self._parts["cookie"] = Part("cookie", route.declared["cookie"], pairs)

    @property
    def message(self) -> Object:
        return {name: part.values for name, part in self._parts.items()}

    def changes(self, adapted: Object) -> dict[str, list[str]]:
        """The lines of each header that may have changed. One without lines is gone."""
        changes: dict[str, list[str]] = {}
        for name, part in self._parts.items():
            declared = self._route.target.parameters.get(name, {})
            pairs = part.rewritten(adapted.get(name, {}), declared)
            if pairs is None:
                continue
            if name == "cookie":
                changes["cookie"] = [cookie_text(pairs)] if pairs else []
                continue
            changes |= {header: [] for header in self._route.declared["header"]}
            for header, line in header_lines(pairs):
                changes.setdefault(header, []).append(line)
        return changes
