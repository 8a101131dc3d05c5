"""Payloads that become several, or none."""

from collections.abc import Callable
from typing import Any

from .constraints import Constraint
from .errors import ContractError, NotOnePayload, Unrepresentable
from .hooks import call_hook
from .version import Version


def call_split(
    hook: Callable[..., Any], payload: Any, target: Version[Any], branches: Constraint
) -> list[Any]:
    """Return the hook's payloads. Each must be valid, and of a branch that the rule names."""
    results = call_hook(hook, payload)
    if not (isinstance(results, list) and all(isinstance(one, dict) for one in results)):
        detail = f"the hook {hook.__name__} must return a list of objects"
        raise Unrepresentable(detail, is_defect=True)
    for index, result in enumerate(results):
        subject = f"result {index} of the hook {hook.__name__}"
        try:
            target.require_valid(result)
        except ContractError as error:
            raise Unrepresentable(f"{subject} is invalid: {error}", final=True) from None
        if not branches.fits(result):
            detail = f"{subject} is of a branch that its rule does not name"
            raise Unrepresentable(detail, is_defect=True)
    return results


def only_payload(payloads: list[Any]) -> Any:
    if len(payloads) != 1:
        detail = f"this becomes {len(payloads)} payloads, and only adapt_all gives other than one"
        raise NotOnePayload(detail, payloads=payloads)
    return payloads[0]
