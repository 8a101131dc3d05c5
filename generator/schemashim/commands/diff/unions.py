"""Whether one branch of the sender keeps to the references and unions of the reader."""

from collections.abc import Iterator

from schemashim.commands.diff import members
from schemashim.commands.diff.branches import have_other_tags
from schemashim.commands.diff.parts import Likeness, holding, small_part
from schemashim.schema.proofs import covers
from schemashim.schema.shape import Schema, Shape, Variant


def fits_unions(alike: Likeness, sent: Variant, read: Variant, kind: str) -> bool:
    """Given that the sender's values fit the reader's branch, whether they fit its whole shape."""
    return all(_checks(alike, sent, read, kind))


def _checks(alike: Likeness, sent: Variant, read: Variant, kind: str) -> Iterator[bool]:
    visited = set(read.visited)
    for at in read.visited:
        node = read.schema.node(at)
        parts = [node["$ref"][1:]] if "$ref" in node else []
        yield visited.issuperset(parts + _pointers(read.schema, at, "allOf"))
        for keyword in node.keys() & {"anyOf", "oneOf"}:
            rivals = set(_pointers(read.schema, at, keyword)) - visited
            is_taken = len(node[keyword]) - len(rivals) == 1
            yield (
                is_taken and (keyword == "anyOf" or _excludes(alike, sent, read, rivals, kind))
            ) or alike.is_stated(sent, {keyword}, node)


def _excludes(alike: Likeness, sent: Variant, read: Variant, rivals: set[str], kind: str) -> bool:
    """Whether no value of the sender's branch fits another branch of the reader's `oneOf`."""
    unions = (one for at in sent.visited for one in _pointers(sent.schema, at, "oneOf"))
    excluded = [one for one in unions if one not in sent.visited]
    texts = set(map(alike.sent_text, excluded))

    def is_excluded(rival: str) -> bool:
        others = read.schema.shape((rival,))
        return (
            alike.read_text(rival) in texts
            or all(kind == "object" and _are_apart(sent, one) for one in others.of_kind(kind))
            or any(_takes_no_more(sent, own, others) for own in _namesakes(sent, excluded, others))
        )

    return all(map(is_excluded, rivals))


def _namesakes(sent: Variant, pointers: list[str], rival: Shape) -> list[str]:
    reference = holding(rival).get("$ref")
    return [at for at in pointers if sent.schema.node(at).get("$ref") == reference]


def _takes_no_more(sent: Variant, own: str, rival: Shape) -> bool:
    """Whether the rival takes only such of the sender's values as the sender's own rival does."""
    keys = {"propertyNames": {"enum": members.sent_keys(sent)}} if _lists_keys(sent) else {}
    wide = small_part(sent.schema, sent.schema.node(own))
    narrow = small_part(rival.schema, {"allOf": [holding(rival), keys]})
    return bool(wide and narrow and covers(wide.document, narrow.document))


def _lists_keys(sent: Variant) -> bool:
    return "object" in sent.kinds and (sent.closed or bool(sent.properties and not sent.is_map))


def _are_apart(sent: Variant, read: Variant) -> bool:
    return (
        have_other_tags(sent, read)
        or any(not read.schema.shape(members.governing(read, k)).variants for k in sent.required)
        or (_lists_keys(sent) and not set(read.required) <= set(members.sent_keys(sent)))
    )


def _pointers(schema: Schema, at: str, keyword: str) -> list[str]:
    return [f"{at}/{keyword}/{index}" for index in range(len(schema.node(at).get(keyword, ())))]
