"""One spelling for values that have several, so that tests compare what the values say."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from schemashim.core.convert.times import epoch_to_text, text_to_epoch
from schemashim.core.errors import Unrepresentable
from schemashim.core.values import ARRAY

_LEADING_ZEROS = re.compile(r"\A(-?)0+(?=[0-9]+\Z)")


def in_utc(value: Any) -> Any:
    """With each RFC 3339 time as adapters write it."""
    return _respelt(value, _utc)


def without_leading_zeros(value: Any) -> Any:
    return _respelt(value, lambda text: _LEADING_ZEROS.sub(r"\1", text))


def _utc(text: str) -> str:
    with suppress(Unrepresentable):
        return epoch_to_text(text_to_epoch(text, fractions=True))
    return text


def _respelt(value: Any, respell: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _respelt(member, respell) for key, member in value.items()}
    if isinstance(value, ARRAY):
        return [_respelt(member, respell) for member in value]
    return respell(value) if isinstance(value, str) else value
