"""Adds lines to a contract file. Every byte that is there stays, comments and all."""

import re
from dataclasses import dataclass
from itertools import takewhile

from ruamel.yaml.nodes import CollectionNode, MappingNode, Node

from schemashim.source.findings import SchemashimError
from schemashim.source.yaml_values import YamlReader, entries


@dataclass(frozen=True)
class Item:
    """An element of a list, or an entry of a mapping."""

    lines: list[str]
    """In block style."""
    flow: str
    remark: str | None = None
    """With a remark, the item itself is written as a comment."""


def with_items(
    text: str, pointer: tuple[str | int, ...], items: list[Item], *, in_list: bool
) -> str:
    """The text with items added to the collection at the pointer, which is made if need be."""
    text = text if text.endswith("\n") else f"{text}\n"
    parent = _node_at(text, pointer[:-1])
    key, node = next(((k, v) for k, v in parent.value if k.value == pointer[-1]), (None, None))
    if key is None or node is None:
        entry = Item([f"{pointer[-1]}:"], f"{pointer[-1]}: []")
        return with_items(_appended(text, parent, [entry], ""), pointer, items, in_list=in_list)
    if node.anchor:
        raise SchemashimError(
            f"`{pointer[-1]}` is shared through a YAML anchor, so add to it by hand."
        )
    dash = "- " * in_list
    written = text[node.start_mark.index : node.end_mark.index]
    is_empty_list = written.replace(" ", "") == "[]" and not parent.flow_style
    if isinstance(node, CollectionNode) and not is_empty_list:
        return _appended(text, node, items, dash)
    if parent.flow_style:
        emptied = f"{text[: key.end_mark.index]}: {'[]' if in_list else '{}'}"
        return with_items(emptied + text[node.end_mark.index :], pointer, items, in_list=in_list)
    if node.value or is_empty_list:  # `null` or `[]` gives way to the items.
        text = text[: node.start_mark.index].rstrip(" ") + text[node.end_mark.index :]
    return _inserted(text, key.end_mark.index, key.start_mark.column + 2, items, dash)


def section(text: str, pointer: tuple[str | int, ...]) -> str:
    """A mapping's text, with the comments that follow it."""
    node = _node_at(text, pointer)
    end = _content_end(node)
    rest = text[end:].split("\n")
    remarks = takewhile(lambda line: line.lstrip().startswith("#") or not line.strip(), rest[1:])
    return "\n".join([text[node.start_mark.index : end], rest[0], *remarks])


def _node_at(text: str, pointer: tuple[str | int, ...]) -> MappingNode:
    node = YamlReader("contract.yaml", "invalid_spec").compose(text)
    for token in pointer:
        assert node is not None
        node = node.value[token] if isinstance(token, int) else entries(node)[token][1]  # type: ignore[arg-type]
    assert isinstance(node, MappingNode)
    return node


def _appended(text: str, node: CollectionNode, items: list[Item], dash: str) -> str:
    if not node.flow_style:
        first = node.value[0][0] if isinstance(node, MappingNode) else node
        return _inserted(text, _content_end(node), first.start_mark.column, items, dash)
    at = _content_end(_last(node)) if node.value else node.start_mark.index + 1
    closing = node.end_mark.index - 1
    gap = text[at:closing].rstrip()
    comma = "," * bool(node.value and "," not in re.sub("#.*", "", gap))
    line_start = text.rfind("\n", 0, node.start_mark.index) + 1
    margin = " " * (len(text[line_start:]) - len(text[line_start:].lstrip(" -")) + 2)
    lines = []
    for item in items:
        lines += [f"# {item.remark}", f"# {item.flow},"] if item.remark else [f"{item.flow},"]
    added = "".join(f"\n{margin}{line}" for line in lines)
    return f"{text[:at]}{comma}{gap}{added}\n{margin}{text[closing:]}"


def _inserted(text: str, after: int, column: int, items: list[Item], dash: str) -> str:
    lines = []
    for item in items:
        own = [dash + item.lines[0], *(" " * len(dash) + line for line in item.lines[1:])]
        lines += [f"# {line}" for line in (item.remark, *own)] if item.remark else own
    at = text.index("\n", after - 1) + 1
    # Comments that are indented further belong to what comes before.
    if deeper := re.compile(rf"(?:\s*?^ {{{column + 1},}}#.*\n)+", re.MULTILINE).match(text, at):
        at = deeper.end()
    return text[:at] + "".join(f"{' ' * column}{line}\n" for line in lines) + text[at:]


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
