"""The user's Python files. Only those that can be concerned are parsed."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider, Scope, ScopeProvider

from schemashim.source.findings import Position

LABEL_SLOTS = ("attr", "keyword", "name")
"""Where a name labels an attribute, an argument or a definition, and stands for no value."""

_NOT_THE_USERS = {"__pycache__", "node_modules", "site-packages"}
# Over half of a file's nodes, which no question is ever about.
_LAYOUT = {
    cst.SimpleWhitespace, cst.ParenthesizedWhitespace, cst.TrailingWhitespace, cst.EmptyLine,
    cst.Comma, cst.Dot, cst.Colon, cst.AssignEqual, cst.LeftParen, cst.RightParen,
    cst.LeftSquareBracket, cst.RightSquareBracket, cst.LeftCurlyBrace, cst.RightCurlyBrace,
}  # fmt: skip


@dataclass(frozen=True, order=True)
class Remark:
    position: Position
    message: str

    def __str__(self) -> str:
        return f"{self.position}: {self.message}"


class SourceFile:
    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        self.content = content
        self.module = cst.parse_module(content)
        self._wrapper = MetadataWrapper(self.module, unsafe_skip_copy=True)
        self.scopes = self._wrapper.resolve(ScopeProvider)
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        waiting: list[cst.CSTNode] = [self.module]
        for node in waiting:
            children = [child for child in node.children if type(child) not in _LAYOUT]
            self.parents |= dict.fromkeys(children, node)
            waiting += children

    def position(self, node: cst.CSTNode) -> Position:
        start = self._wrapper.resolve(PositionProvider)[node].start
        return Position(self.path.as_posix(), start.line, start.column + 1)

    def rewritten(self, edits: Mapping[cst.CSTNode, Callable[[cst.CSTNode], cst.CSTNode]]) -> bytes:
        class Rewriter(cst.CSTTransformer):
            def on_leave(self, original_node: Any, updated_node: Any) -> Any:
                return (
                    edits[original_node](updated_node) if original_node in edits else updated_node
                )

        return self.module.visit(Rewriter()).bytes

    @cached_property
    def dotted_name(self) -> str:
        """From the root of the file system, since it is not known where imports start."""
        return ".".join(self.path.absolute().with_suffix("").parts[1:]).removesuffix(".__init__")


class Sources:
    def __init__(self, paths: list[Path], generated: Path) -> None:
        self.files: list[SourceFile] = []
        self.unreadable: list[Remark] = []
        self.contents: dict[Path, bytes] = {}
        """Of each file that may be concerned, whether it parses or not."""
        self._unparsed = {
            path: path.read_bytes() for path in _python_files(paths, generated.resolve())
        }
        self._owners: dict[cst.CSTNode, SourceFile] = {}
        self._by_stem: dict[str, list[SourceFile]] = defaultdict(list)
        self.classes: list[cst.ClassDef] = []
        self.mentions: dict[str, list[cst.Name | cst.Attribute]] = defaultdict(list)
        """The expressions that end in each name."""
        self.stores: dict[cst.CSTNode, list[cst.Attribute]] = defaultdict(list)
        """The attributes that each class's code assigns to."""
        self.exits: dict[cst.CSTNode, list[cst.Return | cst.Yield]] = defaultdict(list)

    def parse_mentioning(self, *word_sets: Iterable[str]) -> None:
        """Parse the files that have a word of every set."""
        sets = [[word.encode() for word in words] for words in word_sets]
        wanted = [
            path
            for path, content in self._unparsed.items()
            if all(any(word in content for word in words) for words in sets)
        ]
        for path in wanted:
            self.contents[path] = self._unparsed.pop(path)
            try:
                self.files.append(SourceFile(path, self.contents[path]))
            except (cst.ParserSyntaxError, SyntaxError, ValueError, RecursionError) as error:
                line = getattr(error, "raw_line", 1)
                message = "this file does not parse as Python, so it is left alone"
                self.unreadable.append(Remark(Position(path.as_posix(), line), message))
            else:
                self._index(self.files[-1])

    def file_of(self, node: cst.CSTNode) -> SourceFile:
        return self._owners[node]

    def parent(self, node: cst.CSTNode) -> cst.CSTNode:
        """The module is its own parent."""
        return self._owners[node].parents[node] if node in self._owners else node

    def scope(self, node: cst.CSTNode) -> Scope | None:
        while node in self._owners and (scope := self._owners[node].scopes.get(node)) is None:
            node = self.parent(node)
        return scope if node in self._owners else None

    def enclosing(self, node: cst.CSTNode, *kinds: type) -> cst.CSTNode:
        """The nearest ancestor of one of the kinds, or else the module."""
        node = self.parent(node)
        return node if isinstance(node, (*kinds, cst.Module)) else self.enclosing(node, *kinds)

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self._owners:
            yield (node := self.parent(node))

    def module(self, dotted: str) -> SourceFile | None:
        """The one parsed file that a module's name can mean."""
        named = self._by_stem.get(dotted.rpartition(".")[2], [])
        homes = [file for file in named if f".{file.dotted_name}".endswith(f".{dotted}")]
        return homes[0] if len(homes) == 1 else None

    def _index(self, file: SourceFile) -> None:
        self._owners |= dict.fromkeys(file.parents, file)
        self._by_stem[file.dotted_name.rpartition(".")[2]].append(file)
        for node, parent in file.parents.items():
            if isinstance(node, cst.Attribute):
                self.mentions[node.attr.value].append(node)
                if getattr(parent, "target", None) is node:
                    self.stores[self.enclosing(node, cst.ClassDef)].append(node)
            elif isinstance(node, cst.Name):
                if all(getattr(parent, slot, None) is not node for slot in LABEL_SLOTS):
                    self.mentions[node.value].append(node)
            elif isinstance(node, cst.Return | cst.Yield):
                self.exits[self.enclosing(node, cst.FunctionDef, cst.Lambda)].append(node)
            elif isinstance(node, cst.ClassDef):
                self.classes.append(node)


def _python_files(paths: list[Path], generated: Path) -> list[Path]:
    found: dict[str, Path] = {}
    for path in paths:
        if not path.is_dir():
            found.setdefault(os.path.realpath(path), path)
        for folder, subfolders, names in os.walk(path):
            real = os.path.realpath(folder)
            is_foreign = "pyvenv.cfg" in names or Path(real).is_relative_to(generated)
            subfolders[:] = (
                []
                if is_foreign
                else sorted(n for n in subfolders if n[0] != "." and n not in _NOT_THE_USERS)
            )
            for name in sorted(names) if not is_foreign else ():
                if name.endswith(".py") and not os.path.islink(f"{folder}/{name}"):
                    found.setdefault(f"{real}{os.sep}{name}", Path(folder, name))
    return list(found.values())
