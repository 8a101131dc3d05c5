"""Suggests a table where the values of an enum are only spelt anew, as ON_HOLD and onHold are."""

import json
from collections.abc import Iterator

from schemashim.compiler.checks.suggestions import Suggestion, with_option
from schemashim.compiler.checks.words import words
from schemashim.compiler.linking.model import Plan, Where
from schemashim.contract.model import Rule
from schemashim.runtime.paths import EACH
from schemashim.schema.shape import Shape


def respelt_enums(plans: list[Plan]) -> list[Suggestion]:
    """`generate` asks for none of these, and the adapter would reject every such value."""
    found = {}
    for plan in plans:
        for index, where, rule in _places(plan):
            node = plan.nodes[index]
            if node.identical or node.conversion:
                continue
            sides = [(where.source, node.source), (where.target, node.target)]
            (old, before), (new, after) = sides if plan.up else sides[::-1]
            if pairs := _respellings(before, after):
                problem = f"version {plan.mapping.new.name} spells the values of {new} differently"
                option = f"convert: {{values: {json.dumps(pairs)}}}"
                condition = "if they mean the same"
                found[old] = with_option("undecided", problem, condition, old, new, rule, option)
    return list(found.values())


def _places(plan: Plan) -> Iterator[tuple[int, Where, Rule | None]]:
    """The node of each linked field that differs, and of its elements."""
    for inner in (one for node in plan.nodes[: plan.needed] for one in node.objects):
        for link in (one for one in inner.links if not plan.nodes[one.node].identical):
            where = inner.where.child(link.sources[0], link.targets[0])
            yield link.node, where, link.rule
            if (items := plan.nodes[link.node].items) is not None:
                yield items, where.child((EACH,), (EACH,)), plan.nodes[items].rule


def _respellings(old: Shape, new: Shape) -> list[list[str]]:
    gone, added = _only_in(old, new), _only_in(new, old)
    return [
        [*gone[key], *added[key]] for key in gone if len(gone[key]) == 1 == len(added.get(key, ()))
    ]


def _only_in(shape: Shape, other: Shape) -> dict[str, list[str]]:
    """The values that the other lacks, by their letters and digits."""
    known = {one for one in other.constants or () if isinstance(one, str)}
    found: dict[str, list[str]] = {}
    for value in dict.fromkeys(one for one in shape.constants or () if isinstance(one, str)):
        if value not in known and (letters := "".join(words(value))):
            found.setdefault(letters, []).append(value)
    return found
