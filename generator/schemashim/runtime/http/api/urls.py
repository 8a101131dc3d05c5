"""The path and the query of a URL, as parts of a message."""

from ...errors import Unrepresentable
from ...paths import join
from ...values import Object
from ..exchange import ENCODED_SLASH
from .parameters import Pair
from .parts import Part, urlencoded_pairs, urlencoded_text
from .routes import MessageRoute
from .routing import MULTI_SEGMENT, PathMatch, filled, parameter_names
from .table import Operation


class Url:
    """Holds the parts that a route touches, and writes them again."""

    def __init__(self, route: MessageRoute, match: PathMatch, query: str) -> None:
        self._route = route
        self._match = match
        self._query = query
        self._parts: dict[str, Part] = {}
        if "path" in route.parts:
            values = match.values.items()
            pairs = [Pair(name, raw.replace(ENCODED_SLASH, "/"), raw) for name, raw in values]
            self._parts["path"] = Part("path", route.declared["path"], pairs)
        if "query" in route.parts:
            self._parts["query"] = Part("query", route.declared["query"], urlencoded_pairs(query))

    @property
    def message(self) -> Object:
        return {name: part.values for name, part in self._parts.items()}

    def query(self, adapted: Object) -> str:
        pairs = self._rewritten("query", adapted)
        return self._query if pairs is None else urlencoded_text(pairs)

    def path(self, adapted: Object, target: Operation) -> str | None:
        """The operation's own path. None where it stays as it was sent."""
        pairs = self._rewritten("path", adapted)
        if pairs is None and target.path == self._match.operation.path:
            return None
        values = self._match.values if pairs is None else _segments(pairs, target)
        if missing := [name for name in parameter_names(target.path) if name not in values]:
            raise Unrepresentable("the path needs a value here", join(["path", missing[0]]))
        return self._match.spelt_like_this(filled(target.path, values))

    def _rewritten(self, name: str, adapted: Object) -> list[Pair] | None:
        if name not in self._parts:
            return None
        declared = self._route.target.parameters.get(name, {})
        return self._parts[name].rewritten(adapted.get(name, {}), declared)


def _segments(pairs: list[Pair], target: Operation) -> dict[str, str]:
    values = {}
    for pair in pairs:
        may_have_slashes = target.patterns.get(pair.name) == MULTI_SEGMENT
        # Frameworks route by the decoded path, so these would lead to another operation.
        is_misleading = not {".", ".."}.isdisjoint(pair.text.split("/")) or (
            not may_have_slashes and ("/" in pair.text or not pair.text)
        )
        if pair.name in values or (is_misleading and pair.raw is None):
            raise Unrepresentable("a path cannot hold this value", join(["path", pair.name]))
        values[pair.name] = pair.text if pair.raw is None else pair.raw
    return values
