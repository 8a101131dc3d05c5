"""Finds the operation of a method and a path, and writes the path of an operation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

_PARAMETER = re.compile(r"\{([^{}]*)\}")


class Match(NamedTuple):
    operation: str
    base: str
    """What stands before the operation's own path."""
    path: str
    """Its own path, as it was asked for."""

    @property
    def values(self) -> list[str]:
        """Of the path's parameters, in order."""
        found = _backwards(template_of(self.operation)).fullmatch(self.path.rstrip("/")[::-1])
        assert found
        return [value[::-1] for value in reversed(found.groups())]

    def moved(self, operation: str, base: str, order: Sequence[int]) -> str:
        """The path of another operation, whose parameters take these of the values."""
        if operation == self.operation:
            return base + self.path
        values = self.values
        path = filled(template_of(operation), [values[index] for index in order])
        if self.path.endswith("/") == self.operation.endswith("/"):
            return base + path
        return base + path.rstrip("/") + "/" * self.path.endswith("/")


class Router:
    def __init__(self, operations: Iterable[str], bases: Sequence[str]) -> None:
        self.bases = bases
        self._starts = sorted(filter(None, bases), key=len, reverse=True)
        self._concrete: dict[tuple[str, str], str] = {}
        self._templated: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._patterns: dict[tuple[str, int], re.Pattern[str]] = {}
        self._methods = set()
        for operation in sorted(sorted(operations), key=_precedence):
            method, _, template = operation.partition(" ")
            self._methods.add(method)
            if "{" in template:
                self._templated[method, template.count("/")].append(operation)
            else:
                self._concrete[method, template] = operation

    def find(self, method: str, path: str) -> Match | None:
        found = self.locate(method, path)
        return Match(*found, path.removeprefix(found[1])) if found else None

    def locate(self, method: str, path: str) -> tuple[str, str] | None:
        """The operation and its base path. A proxy or a mount may have taken that away."""
        for base in self._starts:
            if f"{path}/".startswith(f"{base}/") and (
                operation := self._operation(method, path.removeprefix(base))
            ):
                return operation, base
        operation = self._operation(method, path)
        return (operation, "") if operation else None

    def has_path(self, path: str) -> bool:
        return any(self.find(method, path) for method in self._methods)

    def _operation(self, method: str, path: str) -> str | None:
        """Frameworks answer HEAD as GET, and some overlook a slash at the end."""
        return (
            self._exact(method, path)
            or self._exact(method, path[:-1] if path.endswith("/") else f"{path}/")
            or (self._operation("GET", path) if method == "HEAD" else None)
        )

    def _exact(self, method: str, path: str) -> str | None:
        if operation := self._concrete.get((method, path)):
            return operation
        key = method, path.count("/")
        if (operations := self._templated.get(key)) is None:
            return None
        if key not in self._patterns:
            patterns = (_pattern(_literals(template_of(one)), "[^/]+?") for one in operations)
            self._patterns[key] = re.compile("|".join(f"{one}()" for one in patterns))
        found = self._patterns[key].fullmatch(path)
        return operations[found.lastindex - 1] if found and found.lastindex else None


def method_of(operation: str) -> str:
    return operation.partition(" ")[0]


def template_of(operation: str) -> str:
    return operation.partition(" ")[2]


def filled(template: str, values: Iterable[str]) -> str:
    remaining = iter(values)
    return _PARAMETER.sub(lambda _: next(remaining), template)


@cache
def parameter_names(operation: str) -> tuple[str, ...]:
    return tuple(_PARAMETER.findall(operation))


def parameter_order(old: str, new: str) -> list[int]:
    """For each path parameter of the new operation, its position in the old one."""
    before, after = parameter_names(old), parameter_names(new)
    if sorted(before) == sorted(after) and not same_url(old, new):
        return [*map(before.index, after)]
    return [*range(len(after))]


def same_url(operation: str, other: str) -> bool:
    return _literals(operation) == _literals(other)


def may_overlap(operation: str, other: str) -> bool:
    """Whether one request might fit both."""
    ours, theirs = (one.rstrip("/").split("/") for one in (operation, other))
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(a == b or "{" in a + b for a, b in pairs)


def _literals(template: str) -> list[str]:
    return _PARAMETER.split(template)[::2]


def _precedence(operation: str) -> list[tuple[bool, int]]:
    """From the left, a fixed segment comes first, and then the one with the most fixed text."""
    return [("{" in one, -len(_PARAMETER.sub("", one))) for one in operation.split("/")]


def _pattern(literals: list[str], parameter: str) -> str:
    """Each parameter takes as little as it can and never gives it back, so the time is linear."""
    first, *others = map(re.escape, literals)
    ends = [""] * (len(others) - 1) + [r"\Z"]
    return first + "".join(f"(?>{parameter}{a}{b})" for a, b in zip(others, ends, strict=False))


@cache
def _backwards(template: str) -> re.Pattern[str]:
    """From the end, so that `{name}.{type}` splits at the last dot, as frameworks do."""
    literals = _literals(template.rstrip("/"))
    return re.compile(_pattern([literal[::-1] for literal in reversed(literals)], "([^/]+?)"))
