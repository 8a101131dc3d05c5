"""Composes YAML with libyaml's parser, which is many times faster than one in Python."""

import yaml  # type: ignore[import-untyped]
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.tag import Tag

from schemashim.source.limits import MAX_DEPTH

TAG = "tag:yaml.org,2002:"
_MAP, _SEQUENCE, _TEXT, _MERGE, _PLAIN = (
    Tag(suffix=f"{TAG}{name}") for name in ("map", "seq", "str", "merge", "value")
)


def compose(text: str) -> Node | None:
    """Parse one YAML document. Return None to leave the text to the slower YAML 1.2 parser.

    libyaml reads YAML 1.1, which lacks a few spellings, such as a tab that starts a block of text.
    """
    anchors: dict[str, Node] = {}
    # A stack rather than recursion: libyaml's own composer overflows on deep nesting.
    stack: list[Node] = [SequenceNode(_SEQUENCE, [])]
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            if isinstance(event, yaml.AliasEvent):
                stack[-1].value.append(anchors[str(event.anchor)])
            elif isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent):
                node = _node(event)
                stack[-1].value.append(node)
                if event.anchor:
                    anchors[event.anchor] = node
                if not isinstance(node, ScalarNode):
                    stack.append(node)
                if len(stack) > MAX_DEPTH:
                    return None
            elif isinstance(event, yaml.CollectionEndEvent):
                node = stack.pop()
                if isinstance(node, MappingNode):
                    node.value = list(zip(node.value[::2], node.value[1::2], strict=True))
    except (yaml.YAMLError, KeyError):
        return None
    documents: list[Node] = stack[0].value
    return documents[0] if len(documents) == 1 else None


def _node(event: yaml.ScalarEvent | yaml.CollectionStartEvent) -> Node:
    written = event.tag if event.tag != "!" else None
    if isinstance(event, yaml.ScalarEvent):
        implied = _TEXT if event.style else _MERGE if event.value == "<<" else _PLAIN
        return ScalarNode(written or implied, event.value, event.start_mark)
    if isinstance(event, yaml.MappingStartEvent):
        return MappingNode(written or _MAP, [], event.start_mark)
    return SequenceNode(written or _SEQUENCE, [], event.start_mark)
