"""What a draft does differently for a custom resource, whose contract becomes its webhook."""

from dataclasses import replace

from schemashim.compiler.checks.suggestions import Suggestion

HEADER = ("stash: metadata.annotations.schemashim/stash", "integrations: [kubernetes]")

MAPPING_OPTIONS = ("unfit: omit", "unknown_keys: drop")
"""One stored object that is rejected fails every list, and the stash keeps what is left out."""


def for_webhook(question: Suggestion) -> Suggestion:
    """The question with answers that leave a value out, where they would reject it."""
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
