"""Adds lines to a contract file. Every byte that is there stays, comments and all."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, SequenceNode

from schemashim.source.documents import Pointer
from schemashim.source.findings import SchemashimError
from schemashim.source.layout import CONTRACT_FILE
from schemashim.source.yaml_values import YamlReader, entries


@dataclass(frozen=True)
class Item:
    """An element of a list, or an entry of a mapping."""

    lines: list[str]
    """In block style."""
    flow: str
    heading: str | None = None
    """A comment above it."""
    note: str | None = None
    """A comment beside it."""
    is_comment: bool = False

    def written(self, dash: str | None) -> list[str]:
        """Its lines in block style, each item led by `dash`, or in flow style if that is None."""
        if dash is None:
            lines = f"{self.flow},".split("\n")
        else:
            lines = [dash + self.lines[0], *(" " * len(dash) + line for line in self.lines[1:])]
        lines[0] += f"  # {self.note}" if self.note else ""
        heading = [f"# {self.heading}"] if self.heading else []
        return heading + [f"# {line}" if self.is_comment else line for line in lines]


def with_items(text: str, pointer: Pointer, items: list[Item], *, in_list: bool) -> str:
    editor = Editor(text)
    editor.add(pointer, items, in_list=in_list)
    return editor.result()


class Editor:
    """Collects additions, so that the text is parsed once however many there are."""

    def __init__(self, text: str) -> None:
        self._text = text if text.endswith("\n") else f"{text}\n"
        self._root = YamlReader(CONTRACT_FILE, "invalid_spec").compose(self._text)
        self._edits: list[tuple[int, int, str]] = []

    def result(self) -> str:
        parts, done = [], 0
        for start, end, added in sorted(self._edits, key=lambda edit: edit[0]):
            parts += [self._text[done:start], added]
            done = end
        return "".join(parts) + self._text[done:]

    def section(self, pointer: Pointer) -> str:
        """A mapping's text, with the comments that follow it."""
        node = self._node_at(pointer)
        assert node is not None
        end = _content_end(node)
        remarks = re.compile(r".*(\n[ \t]*(#.*)?$)*", re.MULTILINE).match(self._text, end)
        return self._text[node.start_mark.index : remarks.end() if remarks else end]

    def add(self, pointer: Pointer, items: list[Item], *, in_list: bool) -> None:
        """Add to the collection at the pointer, which is made if need be."""
        node, dash = self._node_at(pointer), "- " if in_list else ""
        if not items:
            return
        if node is None:
            lines = [f"  {line}" for item in items for line in item.written(dash)]
            entry = Item([f"{pointer[-1]}:", *lines], f"{pointer[-1]}: {_flow(items, in_list)}")
            self.add(pointer[:-1], [entry], in_list=False)
            return
        if node.anchor:
            place = ".".join(map(str, pointer))
            raise SchemashimError(f"`{place}` has a YAML anchor, so add to it by hand.")
        parent = self._node_at(pointer[:-1])
        assert isinstance(parent, CollectionNode)
        start, end = node.start_mark.index, node.end_mark.index
        is_empty_list = self._text[start:end].replace(" ", "") == "[]" and not parent.flow_style
        if isinstance(node, CollectionNode) and not is_empty_list:
            self._append(node, items, dash)
            return
        key = next(key for key, value in parent.value if value is node)
        if parent.flow_style:
            added = f": {_flow(items, in_list)}".replace("\n", f"\n{self._margin(key)}")
            self._edits.append((key.end_mark.index, end, added))
            return
        if node.value or is_empty_list:  # `null` or `[]` gives way to the items.
            self._edits.append((len(self._text[:start].rstrip(" ")), end, ""))
        self._insert(key.end_mark.index, key.start_mark.column + 2, items, dash)

    def add_sorted(
        self, pointer: Pointer, groups: list[list[Item]], key: Callable[[str], str]
    ) -> None:
        """Add each group to a list, after the element whose key is the nearest below or equal.

        `key` reads an element's text. A group stays together, and has the key of its first item.
        """
        node = self._node_at(pointer)
        if not isinstance(node, SequenceNode) or node.flow_style or not _is_plain(node):
            self.add(pointer, [item for group in groups for item in group], in_list=True)
            return
        present = [
            (key(self._text[one.start_mark.index : _content_end(one)]), _content_end(one))
            for one in node.value
        ]
        parent = self._node_at(pointer[:-1])
        assert isinstance(parent, MappingNode)
        top = next(label for label, value in parent.value if value is node).end_mark.index
        for group in groups:
            own = key(group[0].flow)
            _, after = max((one for one in present if one[0] <= own), default=("", top))
            self._insert(after, node.start_mark.column, group, "- ")

    def _node_at(self, pointer: Pointer) -> Node | None:
        node = self._root
        for token in pointer:
            if isinstance(node, SequenceNode):
                node = node.value[token]
            else:
                members = entries(node) if isinstance(node, MappingNode) else {}
                node = members[token][1] if token in members else None
        return node

    def _append(self, node: CollectionNode, items: list[Item], dash: str) -> None:
        if not node.flow_style:
            first = node.value[0][0] if isinstance(node, MappingNode) else node
            self._insert(_content_end(node), first.start_mark.column, items, dash)
            return
        at = _content_end(_last(node)) if node.value else node.start_mark.index + 1
        closing = node.end_mark.index - 1
        gap = self._text[at:closing].rstrip()
        comma = "," if node.value and "," not in re.sub("#.*", "", gap) else ""
        margin = self._margin(node)
        added = "".join(f"\n{margin}{line}" for item in items for line in item.written(None))
        self._edits.append((at, closing, f"{comma}{gap}{added}\n{margin}"))

    def _margin(self, node: Node) -> str:
        """For further lines of the flow collection that the node is, or is in."""
        start = self._text.rfind("\n", 0, node.start_mark.index) + 1
        line = self._text[start : node.start_mark.index]
        return " " * (len([*takewhile(" -".__contains__, line)]) + 2)

    def _insert(self, after: int, column: int, items: list[Item], dash: str) -> None:
        at = self._text.index("\n", after - 1) + 1
        # Comments that are indented further belong to what comes before.
        deeper = re.compile(rf"(?:\s*?^ {{{column + 1},}}#.*\n)+", re.MULTILINE).match(
            self._text, at
        )
        at = deeper.end() if deeper else at
        lines = (line for item in items for line in item.written(dash))
        self._edits.append((at, at, "".join(f"{' ' * column}{line}\n" for line in lines)))


def _flow(items: list[Item], in_list: bool) -> str:
    lines = "".join(f"  {line}\n" for item in items for line in item.written(None))
    return f"[\n{lines}]" if in_list else f"{{\n{lines}}}"


def _is_plain(node: SequenceNode) -> bool:
    """Whether the list and its elements are free of anchors, and so stand where they are used."""
    return not any(one.anchor for one in [node, *node.value])


def _last(node: Node) -> Node:
    """The last part that is written in the node itself: an alias has its anchor's position."""
    pairs = node.value if isinstance(node, MappingNode) else [node.value]
    written = [part for pair in pairs for part in pair if part.value != "" or part.style]
    last: Node = max(written, key=lambda part: part.start_mark.index, default=node)
    if last is node or last.start_mark.index < node.start_mark.index:
        raise SchemashimError("A list holds only YAML aliases, so add to it by hand.")
    return last


def _content_end(node: Node) -> int:
    """A block's own end lies past the comments that follow it."""
    if isinstance(node, CollectionNode) and not node.flow_style:
        return _content_end(_last(node))
    return int(node.end_mark.index)
