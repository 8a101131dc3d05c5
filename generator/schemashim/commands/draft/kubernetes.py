"""What a draft does differently for a custom resource, whose contract becomes its webhook."""

from dataclasses import replace

from schemashim.compiler.checks.suggestions import Suggestion

HEADER = ("stash: metadata.annotations.schemashim/stash", "integrations: [kubernetes]")

MAPPING_OPTIONS = ("unfit: omit", "unknown_keys: drop")
"""One stored object that is rejected fails every list, and the stash keeps what is left out."""


def for_webhook(question: Suggestion) -> Suggestion:
    """The question with answers that drop a value, where they would carry it or reject it."""
    # The API server prunes an undeclared key, so a field that is carried as one would be lost.
    if question.code == "unmapped_field" and (dropping := question.last_resort):
        is_move = question.otherwise is not None
        if is_move:
            return replace(question, otherwise=dropping)
        return replace(question, rule=dropping)
    return replace(
        question,
        rule=_omitting(question.rule),
        option=question.option and _omitting(question.option),
        otherwise=question.otherwise and _omitting(question.otherwise),
        condition=question.condition.replace(
            "values are to be rejected", "values are to be stashed"
        ),
    )


def _omitting(rule: str) -> str:
    return rule.replace("unfit: reject", "unfit: omit")
