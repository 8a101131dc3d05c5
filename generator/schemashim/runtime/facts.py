"""Facts: the values that consumers need, under names that stay the same across versions."""

import re
from dataclasses import dataclass
from typing import Any

from .paths import EACH, find, lookup, split
from .values import ABSENT

_DIGITS = re.compile(r"-?[0-9]{1,1000}")


@dataclass(frozen=True)
class Fact:
    path: str
    digits: bool = False
    type: str = ""
    """The type of an API from which the path starts."""

    def read(self, data: Any) -> Any:
        """The value, or `ABSENT`. A path with `*` gives the list of the values that are present."""
        if EACH in (steps := split(self.path)):
            return [self._parsed(value) for _, value in find(data, steps)]
        return self._parsed(lookup(data, self.path))

    def _parsed(self, value: Any) -> Any:
        is_digits = self.digits and isinstance(value, str) and _DIGITS.fullmatch(value)
        return int(value) if is_digits else value


def present(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value is not ABSENT}
