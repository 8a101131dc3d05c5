"""Finds the operation of a method and a path, and writes the path of an operation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import takewhile

from .table import Operation

MULTI_SEGMENT = "(?s:.*)"
"""The pattern of a path parameter that may hold slashes."""

_PARAMETER = re.compile(r"\{([^{}]*)\}")
_SLASHES = re.compile("//+")
_JSON_SUFFIX = re.compile(r"\.json/?\Z")


@dataclass(slots=True)
class PathMatch:
    operation: Operation
    base: str
    """What stands before the operation's own path."""
    path: str
    """Its own path, as its template has it."""
    ending: str | None = None
    """What was sent in place of the template's final slash, or its lack of one."""
    root: str = ""
    """Where the application is mounted, if the document has that in its own paths."""

    @property
    def values(self) -> dict[str, str]:
        """Of the path's parameters."""
        template, patterns = self.operation.path, self.operation.patterns
        found = _capturing(template, *patterns.items()).fullmatch(self.path)
        assert found
        return dict(zip(parameter_names(template), found.groups(), strict=True))

    def moved(self, sent: str, base: str, own_path: str | None) -> str:
        """The path that was sent, with another base path and perhaps another operation's own."""
        if own_path is None:
            own_path = (self.root + sent).removeprefix(self.base)
        elif "//" in sent and "//" not in self.path:
            own_path = _with_doubled_slash(own_path, sent)
        return (base + own_path).removeprefix(self.root)

    def spelt_like_this(self, path: str) -> str:
        """Another operation's path, with the ending that was sent."""
        return path if self.ending is None else path.removesuffix("/") + self.ending


class Router:
    def __init__(self, operations: Iterable[Operation], base_paths: tuple[str, ...]) -> None:
        """`base_paths` are those of the operations that have none of their own."""
        self._operations = [*operations]
        self._base_paths = base_paths
        by_base = defaultdict(list)
        for operation in self._operations:
            for base in filter(None, self.base_paths(operation)):
                by_base[base].append(operation)
        self._mounted = [
            (re.compile(f"{_pattern(base, {}, end='')}(?=/|\\Z)"), _Templates(by_base[base]))
            for base in sorted(by_base, key=lambda base: (-base.count("/"), "{" in base))
        ]
        self._unmounted = _Templates(self._operations)
        self._methods = sorted({one.method for one in self._operations}, key="GET".__ne__)

    def base_paths(self, operation: Operation) -> tuple[str, ...]:
        return operation.base_paths or self._base_paths

    def find(self, method: str, path: str) -> PathMatch | None:
        """A proxy or a mount may have taken the base path away."""
        for pattern, templates in self._mounted:
            base = pattern.match(path)
            if base and (match := templates.find(method, base[0], path[base.end() :])):
                return match
        match = self._unmounted.find(method, "", path)
        if match is None and "//" in path:  # Some frameworks take these for one.
            return self.find(method, _SLASHES.sub("/", path))
        return match

    def find_any(self, path: str) -> PathMatch | None:
        """For any method, GET first."""
        return next(filter(None, (self.find(method, path) for method in self._methods)), None)

    def may_serve_under(self, base: str) -> bool:
        """Whether any path that starts with these whole segments might be found."""
        paths = (own + one.path for one in self._operations for own in ("", *self.base_paths(one)))
        return any(_may_start_with(path, base) for path in paths)

    def near(self, path: str) -> Iterator[Operation]:
        """The operations that the path fits with any suffix, if their parameters hold slashes."""
        path = _SLASHES.sub("/", path).rstrip("/")
        bases = (pattern.match(path) for pattern, _ in self._mounted)
        for own in [*(path[base.end() :] for base in bases if base), path]:
            spellings = {own, re.sub(r"\.\w+\Z", "", own)}
            for start, pattern, operation in self._loose_templates:
                if own.startswith(start) and any(map(_compiled(pattern).fullmatch, spellings)):
                    yield operation

    @cached_property
    def _loose_templates(self) -> list[tuple[str, str, Operation]]:
        templates = [(one.path.rstrip("/"), one) for one in self._operations]
        return [
            (path.partition("{")[0], _pattern(path, {}, parameter="(?s:.+?)"), operation)
            for path, operation in templates
        ]


class _Templates:
    """The operations under one base path."""

    def __init__(self, operations: list[Operation]) -> None:
        self._concrete: dict[tuple[str, str], Operation] = {}
        self._templated: dict[tuple[str, int | None], list[Operation]] = defaultdict(list)
        """By method and number of slashes, unless a parameter may hold more."""
        self._candidates = lru_cache(256)(self._compile)  # Callers choose both arguments.
        for one in sorted(operations, key=_precedence):
            if "{" not in one.path:
                self._concrete.setdefault((one.method, one.path), one)
            elif MULTI_SEGMENT in one.patterns.values():
                self._templated[one.method, None].append(one)
            else:
                self._templated[one.method, one.path.count("/")].append(one)

    def find(self, method: str, base: str, path: str) -> PathMatch | None:
        """Frameworks answer HEAD as GET, and some overlook a final slash or a format's suffix."""
        if path.endswith(".json") and (method, path) not in self._concrete:
            operation = self._exact(method, stem := path.removesuffix(".json"))
            if operation and operation.ends_typed:
                return PathMatch(operation, base, stem, ".json")
        if operation := self._exact(method, path):
            return PathMatch(operation, base, path)
        suffix = _JSON_SUFFIX.search(path)
        for ending in [*([suffix[0]] if suffix else []), "/" if path.endswith("/") else ""]:
            stem = path.removesuffix(ending)
            for spelling in (stem, f"{stem}/"):
                if operation := self._exact(method, spelling):
                    return PathMatch(operation, base, spelling, ending)
        return self.find("GET", base, path) if method == "HEAD" else None

    def _exact(self, method: str, path: str) -> Operation | None:
        if operation := self._concrete.get((method, path)):
            return operation
        pattern, operations = self._candidates(method, path.count("/"))
        found = pattern.fullmatch(path)
        return operations[found.lastindex - 1] if found and found.lastindex else None

    def _compile(self, method: str, slashes: int) -> tuple[re.Pattern[str], list[Operation]]:
        """One pattern for the templates that may fit, with an empty group after each."""
        operations = [one for n in (slashes, None) for one in self._templated.get((method, n), ())]
        pattern = "|".join(f"{_pattern(one.path, one.patterns)}()" for one in operations)
        return re.compile(pattern), operations


@lru_cache(256)
def counterpart_base(base: str, ours: tuple[str, ...], theirs: tuple[str, ...]) -> str:
    """The base path in another version, given the templates of both."""
    if not base or any(_capturing(one).fullmatch(base) for one in theirs):
        return base
    for index, template in enumerate(ours):
        if found := _capturing(template).fullmatch(base):
            other = theirs[index if len(ours) == len(theirs) else 0]
            values = iter(found.groups())
            is_alike = other.count("{") == template.count("{")
            return _PARAMETER.sub(lambda _: next(values), other) if is_alike else theirs[0]  # noqa: B023
    return base


def filled(template: str, values: Mapping[str, str]) -> str:
    return _PARAMETER.sub(lambda name: values[name[1]], template)


def parameter_names(template: str) -> list[str]:
    return _PARAMETER.findall(template)


def may_overlap(one: Operation, other: Operation) -> bool:
    """Whether one request might fit both."""
    ours, theirs = (operation.path.rstrip("/").split("/") for operation in (one, other))
    is_any_length = MULTI_SEGMENT in one.patterns.values()
    return (
        one.method == other.method
        and (is_any_length or len(ours) == len(theirs))
        and all(a == b or "{" in a + b for a, b in zip(ours, theirs, strict=False))
    )


def _may_start_with(template: str, base: str) -> bool:
    """A parameter may hold slashes, so only the segments before the first one can tell."""
    fixed = takewhile(lambda segment: "{" not in segment, template.split("/"))
    return all(ours == theirs for ours, theirs in zip(fixed, base.split("/"), strict=False))


def _with_doubled_slash(path: str, sent: str) -> str:
    """It is for the application to overlook that, or to answer 404."""
    if sent.endswith("//"):
        return f"{path.rstrip('/')}//"
    return f"/{path}" if sent.startswith("//") else "//".join(path.rsplit("/", 1))


def _precedence(operation: Operation) -> tuple[list[tuple[bool, int]], int]:
    """From the left: a fixed segment, then the one with the most fixed text, and then types."""
    segments = [("{" in one, -len(_PARAMETER.sub("", one))) for one in operation.path.split("/")]
    return [*segments, (True, 1)], -len(operation.patterns)


def _pattern(
    template: str, patterns: Mapping[str, str], parameter: str = "[^/]+?", end: str = r"\Z"
) -> str:
    """Each parameter takes as little as it can and never gives it back, so the time is linear."""
    first, *rest = _PARAMETER.split(template)
    pattern = re.escape(first)
    for index in range(0, len(rest), 2):
        name, following = rest[index], re.escape(rest[index + 1])
        if name in patterns:
            pattern += f"(?:{patterns[name]}){following}"
        elif index + 2 < len(rest):
            pattern += f"(?>{parameter}{following})"
        else:
            pattern += f"{parameter}{following}{end}"
    return pattern


@cache
def _capturing(template: str, *patterns: tuple[str, str]) -> re.Pattern[str]:
    """Greedy, so that `{name}.{type}` splits at the last dot, as frameworks do."""
    pieces = _PARAMETER.split(template)
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = [f"({dict(patterns).get(name, '[^/]+')})" for name in pieces[1::2]]
    return re.compile("".join(pieces))


_compiled = cache(re.compile)
