"""`{up: f, down: g}`: the user's own functions."""

from dataclasses import dataclass
from typing import Any, Self

from schemashim.contract.converters.base import Conversion, Converter, FieldPair
from schemashim.contract.cursor import Cursor
from schemashim.contract.spec import Spec, Text


class _HookOptions(Spec):
    up: Text | None = None
    down: Text | None = None


@dataclass(frozen=True)
class HookConverter(Converter):
    name = "hook"
    up: str | None
    down: str | None
    listed: frozenset[str] = frozenset()
    """The sides, `old` and `new`, whose paths the rule writes as a list."""

    @classmethod
    def read(cls, place: Cursor, options: Any) -> Self | None:
        spec = place.read(_HookOptions, options)
        return cls(spec.up, spec.down) if spec else None

    def join(self, pair: FieldPair) -> Conversion:
        function = str(self.up if pair.up else self.down)
        return Conversion(
            function,
            f"by the hook {function}",
            rejects=f"whatever {function} rejects",
            loses=f"{function} may lose information" if pair.lossy else None,
            sees_null=True,
            gives_tuple=("new" if pair.up else "old") in self.listed,
        )
