"""Payloads that become several, or none."""

from collections.abc import Callable
from typing import Any

from .constraints import Constraint
from .errors import ContractError, NotOnePayload, Unrepresentable
from .hooks import call_hook
from .paths import lookup, split
from .values import ABSENT, Object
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
        _write_marker(result, target)
        try:
            target.require_valid(result)
        except ContractError as error:
            raise Unrepresentable(f"{subject} is invalid: {error}", final=True) from None
        if not branches.fits(result):
            detail = f"{subject} is of a branch that its rule does not name"
            raise Unrepresentable(detail, is_defect=True)
    return results


def _write_marker(payload: Object, version: Version[Any]) -> None:
    """As every adapter does, write an optional part of the marker only where it is present."""
    for path, marker in version.markers.items():
        is_left_out = path in version.optional_markers and lookup(payload, path) is ABSENT
        if marker is ABSENT or is_left_out:
            continue
        *parents, key = split(path)
        holder: Any = payload
        for parent in parents:
            holder = holder.setdefault(parent, {}) if isinstance(holder, dict) else None
        if isinstance(holder, dict):
            holder[key] = marker


def only_payload(payloads: list[Any]) -> Any:
    if len(payloads) != 1:
        detail = f"this becomes {len(payloads)} payloads, and only adapt_all gives other than one"
        raise NotOnePayload(detail, payloads=payloads)
    return payloads[0]
