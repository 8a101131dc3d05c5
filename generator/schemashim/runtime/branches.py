"""Tells which branch of a union an unchecked object is of, although it may be valid under none."""

from collections.abc import Sequence
from typing import Any

from .constraints import Condition
from .descent import Adapt
from .errors import Unrepresentable
from .judge import Judge
from .values import Object, same


class Branch:
    def __init__(
        self,
        version: Judge[Any],
        schema: Object,
        constants: Object | None = None,
        required: Sequence[str] = (),
    ) -> None:
        """`constants` has the values that a field may hold, by its key."""
        fields = {key: {"enum": values} for key, values in (constants or {}).items()}
        looks = ({"properties": fields}, {"required": [*required]}, schema)
        self.conditions = [Condition(version, look) for look in looks]
        """Ever closer looks at an object: its constant fields, its keys, and then all of it."""


def closest(value: Any, *branches: tuple[Branch, Adapt | None]) -> Any:
    """Adapt an object as the branch that it is most like. A look that none passes is ignored."""
    candidates = list(branches)
    for look in range(len(branches[0][0].conditions)):
        fitting = [one for one in candidates if one[0].conditions[look].fits(value)]
        candidates = fitting or candidates
        if len(candidates) == 1:
            adapt = candidates[0][1]
            return adapt(value, True) if adapt else value
    adapters = dict.fromkeys(adapt for _, adapt in candidates)
    first, *others = (adapt(value, False) if adapt else value for adapt in adapters)
    if not all(same(first, other) for other in others):
        raise Unrepresentable("the branch of this union cannot be told, and their rules disagree")
    return first
