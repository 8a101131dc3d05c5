"""Values inside a text."""

import re
from collections.abc import Sequence
from typing import Any

from ..decoding import decode_exact, encode
from ..errors import InvalidJson, Unrepresentable
from ..values import Number
from .numbers import int_to_digits

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,3999}")


def into_template(value: str | Number, *, prefix: str = "", suffix: str = "", at: str = "") -> str:
    return prefix + (value if isinstance(value, str) else int_to_digits(value, at=at)) + suffix


def from_template(
    text: str, *, prefix: str = "", suffix: str = "", integer: bool = False, at: str = ""
) -> Any:
    inner = text.removeprefix(prefix).removesuffix(suffix)
    if prefix + inner + suffix != text or (integer and not _INTEGER.fullmatch(inner)):
        wanted = f"{prefix}{'INTEGER' if integer else 'TEXT'}{suffix}"
        raise Unrepresentable(f"expected text of the form {wanted}", at)
    return int(inner) if integer else inner


def join_texts(texts: Sequence[Any], *, separator: str, at: str = "") -> str:
    if all(isinstance(text, str) for text in texts):
        joined = separator.join(texts)
        if split_text(joined, separator=separator) == list(texts):
            return joined
    raise Unrepresentable("an element would not come back from the joined text", at)


def split_text(text: str, *, separator: str, at: str = "") -> list[str]:
    return text.split(separator) if text else []


def read_json(text: str, *, at: str = "") -> Any:
    try:
        return decode_exact(text)
    except InvalidJson:
        raise Unrepresentable("expected JSON in this text", at) from None


def write_json(value: Any, *, at: str = "") -> str:
    return encode(value).decode()
