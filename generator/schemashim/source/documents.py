"""JSON and YAML files, with the position of each value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import jiter
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from schemashim.source import libyaml
from schemashim.source.files import Files
from schemashim.source.findings import Code, Position, refusal
from schemashim.source.json_offsets import JsonOffsets
from schemashim.source.limits import MAX_DEPTH, MAX_JSON_BYTES, MAX_YAML_BYTES
from schemashim.source.yaml_values import Typed, YamlReader, entries

Pointer = tuple[str | int, ...]
_CONTAINERS = (dict, list)


@dataclass(eq=False)
class SourceDocument:
    path: Path
    json_text: bytes
    """Empty unless it is a JSON file."""
    data: Any
    composed: Node | None = None
    _entries: dict[int, dict[str, tuple[Node, Node]]] = field(default_factory=dict, repr=False)

    @cached_property
    def _offsets(self) -> JsonOffsets:
        return JsonOffsets(self.json_text)

    def position(self, pointer: Sequence[str | int] = (), *, of_key: bool = False) -> Position:
        """Where the value at the pointer starts, or else the nearest of its parents."""
        file = self.path.as_posix()
        if self.composed is None:
            place = self._offsets.find(pointer, of_key=of_key) if self.json_text else ()
            return Position(file, *place)
        key = node = self.composed
        for token in pointer:
            if isinstance(node, MappingNode) and str(token) in (members := self._members(node)):
                key, node = members[str(token)]
            elif isinstance(node, SequenceNode) and str(token).isdigit():
                key = node = (
                    node.value[min(int(token), len(node.value) - 1)] if node.value else node
                )
            else:
                break
        mark = (key if of_key else node).start_mark
        return Position(file, mark.line + 1, mark.column + 1)

    def _members(self, node: MappingNode) -> dict[str, tuple[Node, Node]]:
        if id(node) not in self._entries:
            self._entries[id(node)] = entries(node)
        return self._entries[id(node)]

    def text_at(self, pointer: Sequence[str | int]) -> str | None:
        """Return a string or a number as it was typed, so that version 1.10 does not become 1.1."""
        node = self.data
        for token in pointer:
            node = node.get(token) if isinstance(node, dict) else None
        if isinstance(node, Typed):
            return node.text
        return str(node) if isinstance(node, str | int | float) else None


def read_text(files: Files, path: Path, code: Code, named_at: Position) -> str:
    limit = MAX_YAML_BYTES if _is_yaml(path) else MAX_JSON_BYTES
    try:
        content = files.read(path)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise refusal(
            named_at, code, f"cannot read {path}: {reason}", "Correct the path."
        ) from None
    if len(content) > limit:
        message = f"the file is larger than the limit of {limit >> 20} MiB"
        raise refusal(Position(path.as_posix()), code, message, "Split it.")
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        position = Position(path.as_posix(), content.count(b"\n", 0, error.start) + 1)
        raise refusal(position, code, "the file is not UTF-8", "Save it as UTF-8.") from None


def read_document(files: Files, path: Path, code: Code, named_at: Position) -> SourceDocument:
    """Numbers in YAML come as `Typed` values; see `yaml_values.plain`."""
    text = read_text(files, path, code, named_at)
    if _is_yaml(path):
        reader = YamlReader(path.as_posix(), code)
        root = libyaml.compose(text) or reader.compose(text)
        return SourceDocument(path, b"", reader.construct(root), root)
    utf8 = text.encode()
    return SourceDocument(path, utf8, _parse_json(utf8, path, code))


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _parse_json(utf8: bytes, path: Path, code: Code) -> Any:
    try:
        data = jiter.from_json(utf8, allow_inf_nan=False, catch_duplicate_keys=True)
        jiter.to_json(data, allow_inf_nan=False)
    except ValueError as error:
        place = re.search(r" at line (\d+) column (\d+)$", str(error))
        position = Position(
            path.as_posix(), *(max(1, int(n)) for n in place.groups()) if place else ()
        )
        reason = str(error)[: place.start()] if place else "a number is too large for a double"
        raise refusal(position, code, f"this is not JSON: {reason}", "Correct the JSON.") from None
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        level = [
            child
            for node in level
            if isinstance(node, _CONTAINERS)
            for child in (node.values() if isinstance(node, dict) else node)
        ]
    if level:
        message = f"the file nests deeper than the limit of {MAX_DEPTH} levels"
        raise refusal(Position(path.as_posix()), code, message, "Move inner parts to $defs.")
    return data
