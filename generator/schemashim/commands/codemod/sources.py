"""Parses the files that use the generated package, and those linked to them by imports."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

import libcst as cst
from libcst import metadata

from schemashim.source.findings import Position
from schemashim.source.progress import announce

Edit = Callable[[Any], cst.CSTNode]

_NOT_THE_USERS = {"__pycache__", "node_modules", "site-packages"}
_IMPORT = re.compile(rb"^.*import(?:\([^)]*\)|\\\r?\n|.)*", re.MULTILINE)
# Layout nodes are skipped. They are over half of a syntax tree, and never matter.
_LAYOUT = re.compile(r".*Whitespace|EmptyLine|Comma|Dot|Colon|AssignEqual|(Left|Right)[PSC].*")
_is_layout = cache(lambda kind: bool(_LAYOUT.fullmatch(kind.__name__)))
_SCOPES = (cst.FunctionDef, cst.Lambda, cst.ClassDef, cst.GeneratorExp)


class Remark(NamedTuple):
    position: Position
    message: str

    def __str__(self) -> str:
        return f"{self.position}: {self.message}"


class SourceFile:
    def __init__(self, path: Path, content: bytes) -> None:
        self.path, self.content, self.module = path, content, cst.parse_module(content)
        self.resolve = metadata.MetadataWrapper(self.module, unsafe_skip_copy=True).resolve
        self.scopes = self.resolve(metadata.ScopeProvider)


class Sources:
    def __init__(self, paths: list[Path], generated: Path, contracts: list[str]) -> None:
        self.files: list[SourceFile] = []
        self.unreadable: list[Remark] = []
        self.file_of: dict[cst.CSTNode, SourceFile] = {}
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.children: dict[cst.CSTNode, list[cst.CSTNode]] = {}
        self.importers: dict[Path, set[Path]] = defaultdict(set)
        self.neighbours: dict[Path, set[Path]] = defaultdict(set)
        """The files that each one may import or be imported by."""
        self._quoted: dict[cst.CSTNode, cst.BaseExpression] = {}
        self._modules: dict[str, list[cst.Module]] = defaultdict(list)
        contents = {path: path.read_bytes() for path in _python_files(paths, generated)}
        self._link(contents)
        package = re.compile(rb"\b%s\b" % re.escape(os.fsencode(generated.resolve().name)))
        users = [
            path
            for path, content in contents.items()
            if any(one.encode() in content for one in contracts)
            and package.search(b" ".join(_IMPORT.findall(content)))
        ]
        for path in sorted(reachable(users, self.neighbours)):
            announce(f"Reading {path}")
            self._parse(path, contents[path])

    def _link(self, contents: dict[Path, bytes]) -> None:
        """Link files by the last part of their module names, since the import roots are unknown."""
        named = defaultdict(list)
        for path in (path for path, content in contents.items() if content.strip()):
            named[_dotted(path)[-1]].append(path)
        for path, content in contents.items():
            for line in map(os.fsdecode, _IMPORT.findall(content)):
                words, dots = re.findall(r"\w+", line), re.match(r"\s*from (\.+)[^;]*$", line)
                folders = [*path.absolute().parents]
                if dots:  # A relative import starts one folder higher for each dot.
                    folders = folders[: len(dots[1])]
                top = folders[-1]
                for other in (other for word in words for other in named.get(word, ())):
                    if other.absolute().is_relative_to(top):
                        self.importers[other].add(path)
                        self.neighbours[other].add(path)
                        self.neighbours[path].add(other)

    def _parse(self, path: Path, content: bytes) -> None:
        try:
            self.files.append(file := SourceFile(path, content))
        except (cst.ParserSyntaxError, SyntaxError, ValueError, RecursionError) as error:
            self.set_aside(
                path, "this file does not parse as Python", getattr(error, "raw_line", 1)
            )
            return
        for start in range(len(parts := _dotted(path))):
            self._modules[".".join(parts[start:])].append(file.module)
        for node in self._index(file.module, file):
            # libcst knows no captures in `match`, and keeps `:=` inside a comprehension.
            slot = {
                cst.MatchAs: "name",
                cst.MatchStar: "name",
                cst.MatchMapping: "rest",
                cst.NamedExpr: "target",
            }.get(type(node))
            if slot and (name := getattr(node, slot)):
                scope = self.scope(name)
                while isinstance(scope, metadata.ComprehensionScope):
                    scope = scope.parent
                scope.record_assignment(name.value, name)

    def set_aside(self, path: Path, reason: str, line: int = 1) -> None:
        self.unreadable.append(Remark(Position(path.as_posix(), line), reason))

    def _index(self, root: cst.CSTNode, file: SourceFile) -> list[cst.CSTNode]:
        for node in (nodes := [root]):  # The list grows.
            self.children[node] = [one for one in node.children if not _is_layout(type(one))]
            self.parents |= dict.fromkeys(self.children[node], node)
            self.file_of[node] = file
            nodes += self.children[node]
        return nodes

    def unquote(self, string: cst.SimpleString) -> cst.BaseExpression | None:
        """A quoted annotation's expression, which from now on counts as a part of the file."""
        with suppress(cst.ParserSyntaxError):
            self._quoted[string] = inner = cst.parse_expression(string.raw_value)
            self.parents[inner] = string
            self._index(inner, self.file_of[string])
        return self._quoted.get(string)

    def rewritten(self, file: SourceFile, edits: Mapping[cst.CSTNode, Edit]) -> bytes:
        quoted, code = self._quoted, file.module.code_for_node

        class Rewriter(cst.CSTTransformer):
            def on_leave(self, original_node: Any, updated_node: Any) -> Any:
                if inner := quoted.get(original_node):
                    new = code(cast(cst.CSTNode, inner.visit(self)))
                    return updated_node.with_changes(
                        value=updated_node.value.replace(code(inner), new)
                    )
                return edits.get(original_node, lambda same: same)(updated_node)

        return file.module.visit(Rewriter()).bytes

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self.parents:
            yield (node := self.parents[node])

    def enclosing(self, node: cst.CSTNode, *kinds: type) -> Any:
        """The nearest ancestor of one of the kinds, or else the module."""
        return next(one for one in self.ancestors(node) if isinstance(one, (*kinds, cst.Module)))

    def position(self, node: cst.CSTNode) -> Position:
        places = self.file_of[node].resolve(metadata.PositionProvider)
        start = next(filter(None, map(places.get, [node, *self.ancestors(node)]))).start
        return Position(self.file_of[node].path.as_posix(), start.line, start.column + 1)

    def scope(self, node: cst.CSTNode) -> metadata.Scope:
        return self.file_of[node].scopes.get(node) or self.scope(self.parents[node])

    def bindings(self, use: cst.Name) -> list[cst.CSTNode]:
        """Return what may have bound a name here: the last assignment if certain, or else all."""
        scope = self.scope(use)
        outer = scope.parent[use.value] if isinstance(scope, metadata.ClassScope) else set()
        found = {
            one.node for one in scope[use.value] | outer if isinstance(one, metadata.Assignment)
        }
        own = self.enclosing(use, *_SCOPES)
        if len(found) < 2 or any(
            self.enclosing(one, *_SCOPES, cst.NamedExpr) is not own for one in found
        ):
            return [*found]
        inside = {node: one for one in found for node in (one, *self.ancestors(one))}
        for node in (use, *self.ancestors(use)):
            parent = self.parents.get(node)
            if isinstance(parent, cst.Module | cst.IndentedBlock) and node in parent.body:
                before = self.children[parent][: self.children[parent].index(node)]
                if earlier := [one for one in before if one in inside]:
                    last = [one for one in found if earlier[-1] in self.ancestors(one)]
                    is_sure = isinstance(earlier[-1], cst.SimpleStatementLine) and all(
                        isinstance(self.parents[one], cst.AssignTarget) for one in last
                    )
                    return last if is_sure else [*found]
            elif isinstance(parent, cst.For) and node is parent.body and parent.target in inside:
                return [inside[parent.target]]
            elif parent is own:
                return [one for one in found if isinstance(one, cst.Param)] or [*found]
            elif parent in inside and not _binds_last(parent):
                break
        return [*found]

    def members(
        self, owner: cst.ClassDef | cst.Module, only: str | None
    ) -> list[tuple[cst.CSTNode, str]]:
        scope = self.scope(owner if isinstance(owner, cst.Module) else owner.body.body[0])
        found = scope.assignments[only] if only else scope.assignments
        return [(one.node, one.name) for one in found if isinstance(one, metadata.Assignment)]

    def fields(self, owner: cst.ClassDef) -> list[cst.AnnAssign]:
        nodes = [one for line in owner.body.body for one in (line, *self.children[line])]
        return [one for one in nodes if isinstance(one, cst.AnnAssign)]

    def is_method(self, function: cst.FunctionDef | cst.Lambda) -> bool:
        """Whether Python fills its first parameter."""
        is_static = any(
            one.decorator.deep_equals(cst.Name("staticmethod"))
            for one in getattr(function, "decorators", ())
        )
        return (
            isinstance(function, cst.FunctionDef)
            and isinstance(self.enclosing(function, *_SCOPES), cst.ClassDef)
            and not is_static
        )

    def modules(self, dotted: str) -> list[cst.Module]:
        return self._modules.get(dotted, [])

    def anchored(self, statement: cst.Import | cst.ImportFrom, dotted: str) -> str:
        """Make a relative or sibling import's name absolute, from the root of the file system."""
        folder = self.file_of[statement].path.absolute().parent
        dots = len(getattr(statement, "relative", ()))
        if not dots and not (folder / f"{dotted.partition('.')[0]}.py").exists():
            return dotted
        return ".".join([*folder.parts[1 : len(folder.parts) - max(dots - 1, 0)], dotted]).rstrip(
            "."
        )


def _binds_last(node: cst.CSTNode | None) -> bool:
    """Whether this is a lone assignment, which binds its name after all its uses."""
    is_lone = isinstance(node, cst.SimpleStatementLine) and len(node.body) == 1
    return is_lone or isinstance(node, cst.Assign)


def _dotted(path: Path) -> list[str]:
    """Return a file's module name from the file system's root, since import roots are unknown."""
    return [one for one in path.absolute().with_suffix("").parts[1:] if one != "__init__"]


def reachable(starts: Iterable[Path], links: Mapping[Path, set[Path]]) -> set[Path]:
    found = set(waiting := [*starts])
    for path in waiting:  # The list grows.
        waiting += (new := links.get(path, set()) - found)
        found |= new
    return found


def _python_files(paths: list[Path], generated: Path) -> list[Path]:
    found = {path.resolve(): path for path in paths if not path.is_dir()}
    for folder, subfolders, names in (step for path in paths for step in os.walk(path)):
        real = Path(folder).resolve()
        if "pyvenv.cfg" in names or real.is_relative_to(generated.resolve()):
            subfolders[:] = names[:] = []
        subfolders[:] = sorted(n for n in subfolders if n[0] != "." and n not in _NOT_THE_USERS)
        for name in sorted(names):
            if name.endswith(".py") and not (real / name).is_symlink():
                found.setdefault(real / name, Path(folder, name))
    return list(found.values())
