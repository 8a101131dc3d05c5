"""Guesses which converter joins two fields, from all that their schemas say."""

import json
import re
from collections.abc import Iterator
from typing import Any

from schemashim.compiler.checks.opposites import are_opposite, is_flag
from schemashim.compiler.checks.units import (
    may_differ_in_unit,
    scale_converter,
    split_name,
    unit_of,
)
from schemashim.compiler.checks.words import description, key_of
from schemashim.compiler.linking.faults import FieldShape
from schemashim.runtime.paths import EACH
from schemashim.schema.kinds import MEANS, NUMBERS, Kinds, overlap
from schemashim.schema.shape import Shape
from schemashim.source.names import snake_case

_KEYS = re.compile("(ids?|key|name|code)$", re.IGNORECASE)
_VALUES = re.compile("(text|value|name|amount)$", re.IGNORECASE)
_TEXTS = frozenset({"string", "array"})
_DURATION_UNITS = ("nanoseconds", "microseconds", "milliseconds", "seconds", "minutes", "hours")
_PROBES = ("15", "4326", "15.00", "15.000", "15.0", "2023-11-14T22:13:20Z", "5m", "PT5M")
_BY_FORMAT = {"date-time": "2023-11-14T22:13:20Z", "duration": "PT5M"}
_LITERAL = r"(?:[^\\\[\](){}.*+?|^$]|\\\W)*"
_AROUND_DIGITS = re.compile(rf"\^?({_LITERAL})(?:\\d|\[[01]-9\]|\().*?({_LITERAL})\$?")


def likely_converter(old: FieldShape, new: FieldShape) -> str | None:
    """As a rule's `convert`, for two fields that share no type."""
    for one, other in ((old, new), (new, old)):
        ours, theirs = one.shape.kinds - {"null"}, other.shape.kinds - {"null"}
        if ours and ours <= NUMBERS and theirs == {"string"}:
            return _number_converter(one, other)
        if ours == {"boolean"} and (values := _false_and_true(other.shape)):
            flags = (True, False) if are_opposite(old, new) else (False, True)
            pairs = [[a, b] if one is old else [b, a] for a, b in zip(flags, values, strict=True)]
            return f"{{values: {json.dumps(pairs)}}}"
        if ours and "array" not in ours and theirs == {"array"}:
            if changes_value(old, new):
                return None
            return _list_converter(one.shape, other.shape.child(EACH))
    return None


def changes_value(old: FieldShape, new: FieldShape) -> bool:
    """Whether the same value would, or might, mean something else in the other field."""
    if (meaning := old.shape.annotation(MEANS)) and meaning == new.shape.annotation(MEANS):
        return False  # What the contract states outranks what a name suggests.
    if is_flag(old) and is_flag(new):
        return are_opposite(old, new)
    if all(_holds_numbers(one.shape) for one in (old, new)):
        return may_differ_in_unit(old, new)
    before, after = (split_name(key_of(one))[1] for one in (old, new))
    return bool(before and after and before != after)


def value_converter(old: FieldShape, new: FieldShape) -> str | None:
    """For two flags or two numbers, where the schemas tell how the value changes."""
    if not changes_value(old, new):
        return None
    if is_flag(old) and is_flag(new):
        return "{values: [[true, false], [false, true]]}"
    are_numbers = all(one.shape.kinds - {"null"} <= NUMBERS for one in (old, new))
    return scale_converter(old, new) if are_numbers else None


def assumption(old: FieldShape, new: FieldShape) -> str:
    """What a person must confirm about a `value_converter`."""
    if is_flag(old):
        return "it now says the opposite"
    before, after = unit_of(old), unit_of(new)
    if before and after:
        return f"its unit went from {before.name} to {after.name}"
    return f"the scale is right, for the {'new' if before else 'old'} field states no unit"


def _holds_numbers(shape: Shape) -> bool:
    elements = shape.child(EACH)
    return overlap(shape.kinds, NUMBERS) or bool(elements and overlap(elements.kinds, NUMBERS))


def _stated(shape: Shape, keyword: str) -> list[Any]:
    """Each value of a keyword, even in an `anyOf` that only widens a format."""
    pointers = (at for one in shape.variants for at in one.visited + one.maybe_visited)
    return [node[keyword] for node in map(shape.schema.node, pointers) if keyword in node]


def _samples(shape: Shape) -> list[Any]:
    """The values that the schema itself shows."""
    listed = [one for many in _stated(shape, "examples") if isinstance(many, list) for one in many]
    return [*listed, *_stated(shape, "default"), *(shape.constants or ())]


def _number_converter(number: FieldShape, text: FieldShape) -> str | None:
    spellings = (one for one in _likely_texts(number, text) if text.shape.accepts(one))
    converters = filter(None, (_converter_for(one, number) for one in spellings))
    if may_differ_in_unit(number, text):
        return next((one for one in converters if _keeps_unit(one, number, text)), None)
    return next(converters, None)


def _keeps_unit(converter: str, number: FieldShape, text: FieldShape) -> bool:
    """Whether the converter accounts for the number's unit, which the text may not share."""
    unit, other = unit_of(number), unit_of(text)
    if "decimal" in converter:
        return bool(unit and unit.name == "cents") and not (other and other.name == "cents")
    if converter.startswith("{text"):
        return bool(unit) and split_name(converter.partition("{}")[2])[1] == unit
    return converter != "digits" and not split_name(key_of(text))[1]


def _likely_texts(number: FieldShape, text: FieldShape) -> Iterator[Any]:
    """How the text may be spelt, from the best evidence to the weakest."""
    formats = _stated(text.shape, "format")
    yield from (_BY_FORMAT[name] for name in formats if name in _BY_FORMAT)
    yield from (shown := _samples(text.shape))
    if shown or {"date", "time", "uuid", "uri", "email"}.intersection(formats):
        return
    sentence = description(text.shape)
    yield from re.findall(r"""["'`]([^\s"'`]*\d[^\s"'`]*)["'`]""", sentence)
    yield from re.findall(r"\b(?:(?:\d+[hms])+|PT?(?:\d+[DHMS])+|[A-Z]+:\d+)\b", sentence)
    names = {word for field in (number, text) for word in split_name(key_of(field))[0][-1:]}
    if names & {"at", "timestamp", "date", "datetime"} or re.search("RFC ?3339", sentence):
        yield _BY_FORMAT["date-time"]
    unit = split_name(key_of(number))[1]
    if unit and unit.dimension == "time" and not split_name(key_of(text))[1]:
        yield "5m"
    yield from _PROBES
    for pattern in _stated(text.shape, "pattern"):
        if match := _AROUND_DIGITS.fullmatch(pattern):
            prefix, suffix = (re.sub(r"\\(.)", r"\1", part) for part in match.groups())
            yield from (f"{prefix}{'1' * length}{suffix}" for length in range(1, 19))


def _converter_for(text: Any, number: FieldShape) -> str | None:
    if not isinstance(text, str):
        return None
    stated = unit_of(number)
    unit = stated.name if stated else None
    if re.fullmatch(r"[0-9]+", text):
        return "digits"
    if match := re.fullmatch(r"-?[0-9]+\.([0-9]{1,18})", text):
        # `decimal` reads the number as minor units, which one with a fraction is not.
        return None if "fraction" in number.shape.kinds else f"{{decimal: {len(match[1])}}}"
    if re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T", text):
        if unit not in (None, "seconds", "milliseconds"):
            return None
        is_large = any(type(one) is int and one > 10**11 for one in _samples(number.shape))
        return f"{{epoch: {'milliseconds' if is_large or unit == 'milliseconds' else 'seconds'}}}"
    styles = {"go": r"([0-9.]+(h|m|s|ms|us|ns))+", "iso": r"P(T?[0-9.]+[WDHMS])+"}
    for style, pattern in styles.items():
        if re.fullmatch(pattern, text):
            if unit and unit not in _DURATION_UNITS:
                return None
            return f"{{duration: {{unit: {unit or 'seconds'}, text: {style}}}}}"
    match = re.fullmatch(r"([^0-9{}]*)[0-9]+([^0-9{}]*)", text)
    if match and "fraction" not in number.shape.kinds:
        return f"{{text: {json.dumps('{}'.join(match.groups()))}}}"
    return None


def _false_and_true(shape: Shape) -> tuple[Any, Any] | None:
    if shape.kinds - {"null"} <= NUMBERS:
        is_measure = shape.accepts(2.5)
        return (0, 1) if shape.accepts(0) and shape.accepts(1) and not is_measure else None
    spellings = {str(value).lower(): value for value in shape.constants or ()}
    for no, yes in (("false", "true"), ("no", "yes"), ("off", "on"), ("disabled", "enabled")):
        if {no, yes} <= spellings.keys():
            return spellings[no], spellings[yes]
    return None


def _list_converter(value: Shape, elements: Shape | None) -> str | None:
    if elements is None:
        return "wrap"
    if "string" in elements.kinds and (separator := _separator(value)):
        return f"{{join: {json.dumps(separator)}}}"
    members = {key: shape for key, shape in elements.children().items() if isinstance(key, str)}
    own_keys = value.children().keys() - {EACH}
    if own_keys or not members:
        return (
            "wrap" if overlap(value.kinds, elements.kinds) and own_keys == members.keys() else None
        )
    if value.kinds - {"null"} == {"object"}:
        return _entries_converter(value.child(EACH), members)
    key, *others = sorted(members, key=lambda key: _rank(key, members[key], _VALUES, value.kinds))
    if not overlap(members[key].kinds, value.kinds):
        return None
    beside = ", ".join(f"{scalar(other)}: {{param: {snake_case(other)}}}" for other in others)
    return f"{{wrap: {{key: {scalar(key)}{f', with: {{{beside}}}' if beside else ''}}}}}"


def _separator(text: Shape) -> str | None:
    if text.kinds - {"null"} != {"string"}:
        return None
    shown = [one for one in _samples(text) if isinstance(one, str)]
    shown += [re.sub(r"\{.*?\}|\[.*?\]", "", pattern) for pattern in _stated(text, "pattern")]
    for name, sign in (("comma", ","), ("semicolon", ";"), ("space", " ")):
        said = f"{name}s?[- ](separated|delimited)|(separated|delimited) by (a )?{name}"
        if re.search(said, description(text), re.IGNORECASE):
            return sign
    return next((sign for sign in (", ", ",", ";") if any(sign in one for one in shown)), None)


def _entries_converter(values: Shape | None, members: dict[str, Shape]) -> str | None:
    inner = values.children().keys() if values else ()
    extra = [key for key in members if key not in inner]
    if len(extra) == 1 and len(members) == len(inner) + 1 > 1:
        return (
            f"{{entries: {{key: {scalar(extra[0])}}}}}"
            if "string" in members[extra[0]].kinds
            else None
        )
    if len(members) != 2:
        return None
    key, other = sorted(members, key=lambda key: _rank(key, members[key], _KEYS, _TEXTS))
    if not overlap(members[key].kinds, _TEXTS) or (
        values and not overlap(values.kinds, members[other].kinds)
    ):
        return None
    key = f"{key}.*" if members[key].child(EACH) else key
    return f"{{entries: {{key: {scalar(key)}, value: {scalar(other)}}}}}"


def _rank(key: str, shape: Shape, usual: re.Pattern[str], kinds: Kinds) -> tuple[bool, bool]:
    """Lowest for the member that has the type, and then the name, for a role."""
    return not overlap(shape.kinds, kinds), not usual.search(key)


def scalar(text: str) -> str:
    """The text as a YAML value inside braces."""
    is_plain = re.fullmatch(r"[A-Za-z_][\w.*/-]*", text, re.ASCII)
    return text if is_plain and text.lower() not in ("true", "false", "null") else json.dumps(text)
