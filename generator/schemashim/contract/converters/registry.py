"""The converters by name, and the reader of a rule's `convert:`."""

from typing import Any

from schemashim.contract.converters.base import Converter
from schemashim.contract.converters.decimal import Decimal
from schemashim.contract.converters.digits import Digits
from schemashim.contract.converters.duration import Duration
from schemashim.contract.converters.entries import Entries
from schemashim.contract.converters.epoch import Epoch
from schemashim.contract.converters.flatten import Flatten
from schemashim.contract.converters.hook import HookConverter
from schemashim.contract.converters.join import Join
from schemashim.contract.converters.scale import Scale
from schemashim.contract.converters.text import Template
from schemashim.contract.converters.values import Values
from schemashim.contract.converters.wrap import Wrap
from schemashim.contract.cursor import Cursor
from schemashim.source.findings import suggest

CONVERTERS: dict[str, type[Converter]] = {
    converter.name: converter
    for converter in (
        Digits,
        Values,
        Scale,
        Decimal,
        Epoch,
        Duration,
        Template,
        Join,
        Wrap,
        Entries,
        Flatten,
    )
}


def read_converter(place: Cursor, written: Any) -> Converter | None:
    """The converter that `convert:` names, or None after a refusal."""
    if isinstance(written, dict) and written.keys() & {"up", "down"}:
        return HookConverter.read(place, written)
    if isinstance(written, str):
        written = {written: None}
    if not isinstance(written, dict) or len(written) != 1:
        place.refuse("expected one converter", f"Use one of: {', '.join(CONVERTERS)}, or hooks.")
        return None
    [(name, options)] = written.items()
    if name not in CONVERTERS:
        place.refuse(f"unknown converter {name}", suggest(name, CONVERTERS))
        return None
    return CONVERTERS[name].read(place / name, options)
