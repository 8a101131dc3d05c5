"""What only the draft of an API suggests."""

import re
from collections import Counter
from dataclasses import replace

from schemashim.commands.draft.trial import Outcome
from schemashim.compiler.checks.guesses import scalar
from schemashim.compiler.checks.suggestions import Suggestion
from schemashim.contract.api_paths import paired_types
from schemashim.runtime.message_names import is_message

_BEFORE_PARAMETER = re.compile(r'"[A-Z]+ /\S*(?= (query|header)\.)')


def changed_bodies(outcome: Outcome) -> dict[str, str]:
    """The operations that must be skipped, each with the reason."""
    apis = filter(None, (outcome.mapping.old.api, outcome.mapping.new.api))
    names = [name for api in apis for name in api.operations]
    return {
        name: finding.message
        for finding in outcome.refusals
        if finding.code == "unsupported_body"
        for name in names
        if f"[{scalar(name)}]" in finding.mend
    }


def api_questions(outcome: Outcome) -> list[Suggestion]:
    """Moved operations come first, since the other changes show only once they are linked."""
    questions = outcome.compiled.suggestions
    moved = [
        one
        for one in questions
        if one.code == "unmapped_field" and one.otherwise and not one.paths[0].steps
    ]
    return moved or _renamed_components(outcome) + _for_all_operations(questions)


def _renamed_components(outcome: Outcome) -> list[Suggestion]:
    """Those that only one version has, and that are used in each other's places alone."""
    mapping = outcome.mapping
    known = paired_types(mapping.old.schema, mapping.new.schema, mapping.type_rules)
    ruled = {name for rule in mapping.type_rules for name in (rule.old, rule.new)}
    taken = {*known, *known.values(), *ruled}
    pairs = set()
    for plan in outcome.compiled.plans:
        for one in (inner.where for inner in plan.objects if inner.target):
            if not (one.source.steps or one.target.steps):
                old, new = (one.source, one.target) if plan.up else (one.target, one.source)
                pairs.add((str(old.definition), str(new.definition)))
    free = sorted(
        pair for pair in pairs if taken.isdisjoint(pair) and not any(map(is_message, pair))
    )
    uses = Counter(name for pair in free for name in pair)
    return [
        Suggestion(
            "unmapped_field",
            (),
            f"version {mapping.new.name} uses {new} where version {mapping.old.name} uses {old}",
            f"{{old: {scalar(old)}, new: {scalar(new)}}}",
            "if it was renamed",
        )
        for old, new in free
        if uses[old] == uses[new] == 1
    ]


def _for_all_operations(questions: list[Suggestion]) -> list[Suggestion]:
    """A parameter that changes alike in several operations gets one rule."""
    general = {one.rule: _BEFORE_PARAMETER.sub('"*', one.rule) for one in questions}
    uses = Counter(general.values())
    return [
        replace(one, rule=general[one.rule], otherwise=one.rule)
        if uses[general[one.rule]] > 1 and not one.option
        else one
        for one in questions
    ]
