"""The versions to which named consumers are pinned."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from ..decoding import decode
from ..errors import ContractError

PINS_VARIABLE = "SCHEMASHIM_PINS"
CONSUMER_VARIABLE = "SCHEMASHIM_CONSUMER"
PinSource: TypeAlias = Mapping[str, str] | str | os.PathLike[str] | None


class UnusablePins(ContractError):
    """The pins cannot be read, so what a consumer should get is unknown."""

    code = "unusable_pins"


def consumer_from_environment() -> str | None:
    """Return the consumer's name, which it passes to a program that it starts."""
    return os.environ.get(CONSUMER_VARIABLE) or None


def pinned_version(source: PinSource, contract: str, consumer: str) -> str | None:
    """Return a consumer's pin. A file is read on each call, so editing it needs no restart."""
    if isinstance(source, Mapping):
        if not _is_table(source):
            raise UnusablePins('expected pins such as {"consumer": "1.0.0"}')
        return source.get(consumer)
    path = source or os.environ.get(PINS_VARIABLE)
    if not path:
        return None
    try:
        pins = decode(Path(path).read_bytes())
    except (OSError, ContractError) as error:
        # The caller sees the error, so the path and the cause go to the log.
        logging.getLogger(__name__).error("The pins in %s cannot be read: %s", path, error)
        raise UnusablePins("the file of pins cannot be read") from error
    if not isinstance(pins, dict) or not all(map(_is_table, pins.values())):
        raise UnusablePins('expected pins such as {"contract": {"consumer": "1.0.0"}}')
    version: str | None = pins.get(contract, {}).get(consumer)
    return version


def _is_table(pins: object) -> bool:
    return isinstance(pins, Mapping) and all(isinstance(name, str) for name in pins.values())
