"""YAML 1.2 as JSON values: keys and dates stay text, and a number remembers how it was typed."""

import math
import re
import warnings
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from schemashim.source.findings import Code, Position, Refused, refusal
from schemashim.source.libyaml import TAG
from schemashim.source.limits import MAX_DEPTH, MAX_YAML_VALUES

_KNOWN_TAGS = {"map", "seq", "str", "int", "float", "bool", "null", "timestamp", "merge", "value"}
_WORDS = {
    spelling: value
    for word, value in (("true", True), ("false", False), ("null", None), ("~", None), ("", None))
    for spelling in (word, word.title(), word.upper())
}
_MAPS_OF_NAMES = {"properties", "$defs", "definitions", "schemas"}
_LEADING_ZERO = re.compile("[-+]?0[0-9]+")
_NUMBER = re.compile(
    r"[-+]?((\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|\.(inf|Inf|INF|nan|NaN|NAN))"
    r"|0o[0-7]+|0x[0-9a-fA-F]+"
)


@dataclass(frozen=True)
class Typed:
    """An unquoted YAML number, with its text, so that version 1.10 does not become 1.1."""

    text: str
    position: Position

    def number(self, code: Code) -> int | float:
        if _LEADING_ZERO.fullmatch(self.text):
            message = f"{self.text} has a leading zero, so it may be text, decimal or octal"
            raise refusal(self.position, code, message, "Quote it, or drop the zero.")
        try:
            if re.fullmatch(r"[-+]?[0-9]+|0[ox].*", self.text):
                return int(self.text, 0)
            if math.isfinite(number := float(self.text)):
                return number
        except ValueError:
            pass
        message = f"JSON has no number {self.text:.40}"
        raise refusal(self.position, code, message, "Use a finite number, or quote it.")


def plain(value: Any, code: Code = "invalid_spec") -> Any:
    """The value with its numbers read as numbers."""
    if isinstance(value, dict):
        return {key: plain(member, code) for key, member in value.items()}
    if isinstance(value, list):
        return [plain(member, code) for member in value]
    return value.number(code) if isinstance(value, Typed) else value


def plain_schemas(value: Any, *, in_example: bool = False, are_names: bool = False) -> Any:
    """Like `plain`, but a number with a leading zero in an example, such as 02134, stays text."""
    if isinstance(value, dict):
        return {
            key: plain_schemas(
                member,
                in_example=in_example or (key in ("example", "examples") and not are_names),
                are_names=key in _MAPS_OF_NAMES and not are_names,
            )
            for key, member in value.items()
        }
    if isinstance(value, list):
        return [plain_schemas(member, in_example=in_example) for member in value]
    if in_example and isinstance(value, Typed) and _LEADING_ZERO.fullmatch(value.text):
        return value.text
    return value.number("invalid_schema") if isinstance(value, Typed) else value


def entries(mapping: MappingNode) -> dict[str, tuple[Node, Node]]:
    """The key and value nodes by key, with `<<` merged in."""
    merged: dict[str, tuple[Node, Node]] = {}
    own = {}
    for key, value in mapping.value:
        if str(key.tag) == f"{TAG}merge":
            for source in value.value if isinstance(value, SequenceNode) else [value]:
                merged = entries(source) | merged
        else:
            own[key.value] = key, value
    return merged | own


class YamlReader:
    def __init__(self, file: str, code: Code) -> None:
        self._file = file
        self._code = code
        self._sizes: dict[int, tuple[int, int]] = {}

    def compose(self, text: str) -> Node | None:
        yaml = YAML(typ="safe", pure=True)
        yaml.max_depth = MAX_DEPTH + 1
        try:
            with warnings.catch_warnings(action="ignore"):
                root: Node | None = yaml.compose(text)
        except MaxDepthExceededError:
            raise self._too_deep(None) from None
        except MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            position = Position(self._file, mark.line + 1, mark.column + 1)
            message = f"this is not YAML: {', '.join(filter(None, (error.context, error.problem)))}"
            mend = "Correct the YAML: indent with spaces, and quote text that starts with * or #."
            raise refusal(position, self._code, message, mend) from None
        except (YAMLError, ValueError, AssertionError) as error:
            message = f"this is not YAML: {str(error).splitlines()[0]}"
            raise self._refusal(None, message, "Save it as UTF-8 text.") from None
        return root

    def construct(self, root: Node | None) -> Any:
        if root is None:
            return None
        self._measure(root, 0)
        return self._value(root)

    def _measure(self, node: Node, depth: int) -> tuple[int, int]:
        """The size and height with aliases expanded, found without expanding them."""
        if depth > MAX_DEPTH:
            raise self._too_deep(node)
        if id(node) not in self._sizes:
            inner = [self._measure(child, depth + 1) for child in self._children(node)]
            height = max((height + 1 for _, height in inner), default=0)
            self._sizes[id(node)] = 1 + sum(size for size, _ in inner), height
        size, height = self._sizes[id(node)]
        if depth + height > MAX_DEPTH:
            raise self._too_deep(node)
        if size > MAX_YAML_VALUES:
            message = (
                f"with its aliases expanded this passes the limit of {MAX_YAML_VALUES:,} values"
            )
            raise self._refusal(node, message, "Use fewer aliases of aliases.")
        return size, height

    def _children(self, node: Node) -> list[Node]:
        if str(node.tag).removeprefix(TAG) not in _KNOWN_TAGS:
            raise self._refusal(node, f"JSON has no tag {node.tag}", "Remove the tag.")
        if not isinstance(node, MappingNode):
            return list(node.value) if isinstance(node, SequenceNode) else []
        seen = set()
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self._refusal(key, "a key must be text", "Quote it.")
            if key.value in seen:
                raise self._refusal(key, f"the key {key.value} is repeated", "Keep one of them.")
            seen.add(key.value)
            self._text(key)
            sources = value.value if isinstance(value, SequenceNode) else [value]
            if str(key.tag) == f"{TAG}merge" and not all(
                isinstance(s, MappingNode) for s in sources
            ):
                raise self._refusal(
                    value, "only mappings can be merged", "Name a mapping's anchor."
                )
        return [value for _, value in node.value]

    def _value(self, node: Node) -> Any:
        if isinstance(node, MappingNode):
            return {self._text(key): self._value(value) for key, value in entries(node).values()}
        if isinstance(node, SequenceNode):
            return [self._value(child) for child in node.value]
        text = self._text(node)
        if str(node.tag) == f"{TAG}str":
            return text
        if text in _WORDS:
            return _WORDS[text]
        return Typed(text, self._position(node)) if _NUMBER.fullmatch(text) else text

    def _text(self, node: Node) -> str:
        if node.value.isascii():
            return str(node.value)
        try:  # JSON inside YAML spells a character past U+FFFF as two escapes.
            return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            raise self._refusal(node, "this text has a lone surrogate", "Remove it.") from None

    def _position(self, node: Node | None) -> Position:
        if node is None:
            return Position(self._file)
        return Position(self._file, node.start_mark.line + 1, node.start_mark.column + 1)

    def _refusal(self, node: Node | None, message: str, mend: str) -> Refused:
        return refusal(self._position(node), self._code, message, mend)

    def _too_deep(self, node: Node | None) -> Refused:
        message = f"the file nests deeper than the limit of {MAX_DEPTH} levels"
        return self._refusal(node, message, "Nest less, and let no alias contain itself.")
