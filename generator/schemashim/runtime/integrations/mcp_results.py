"""Turns what a tool returns into a result of the caller's version."""

from collections.abc import Callable
from typing import Any

from mcp.types import CallToolResult, TextContent
from pydantic_core import to_jsonable_python

from ..decoding import TEXT, decode, decode_exact, encode, with_floats
from ..errors import InvalidJson
from ..inputs import as_json
from ..values import Object, same


def served(result: Any, types: frozenset[str], serve: Callable[[Any], bytes]) -> CallToolResult:
    """`types` are those that the payload may have, and `serve` gives the response as JSON."""
    if not isinstance(result, CallToolResult):
        text = serve(_payload(result, types))
        return CallToolResult(content=[text_block(text)], structured_content=_structured(text))
    blocks = [block for block in result.content if isinstance(block, TextContent)]
    if result.structured_content is not None:
        whole = _data(result.structured_content)
        is_wrapped = isinstance(whole, dict) and [*whole] == ["result"] and "object" not in types
        data = whole["result"] if is_wrapped else whole
        text = serve(encode(data))
        copies = [block for block in blocks if _spells(block.text, (whole, data))]
    elif blocks:
        text, copies = serve(_payload(blocks[0].text, types)), blocks[:1]
    else:
        raise InvalidJson("expected a result with structured content or JSON text")
    # A text that repeats the payload must not stay in the function's version.
    content = [
        block.model_copy(update={"text": text.decode()}) if block in copies else block
        for block in result.content
    ]
    return result.model_copy(update={"content": content, "structured_content": _structured(text)})


def text_block(json: bytes) -> TextContent:
    return TextContent(type="text", text=json.decode())


def _structured(text: bytes) -> Object:
    # The SDK would write a `Decimal` as a string.
    response = with_floats(decode_exact(text), keep_integers=True)
    return response if isinstance(response, dict) else {"result": response}


def _payload(result: Any, types: frozenset[str]) -> Any:
    if _is_string(result, types):
        return encode(result)
    return result if isinstance(result, TEXT) else _data(result)


def _data(value: Any) -> Any:
    """JSON data. What is not, such as a dataclass, is read as the SDK writes it."""
    try:
        return as_json(value)
    except InvalidJson as error:
        try:
            return as_json(to_jsonable_python(value, by_alias=True))
        except ValueError:
            raise error from None


def _spells(text: str, values: tuple[Any, ...]) -> bool:
    if text in values:
        return True
    try:
        readings = decode(text), decode_exact(text)
    except InvalidJson:
        return False
    return any(same(reading, value) for reading in readings for value in values)


def _is_string(result: Any, types: frozenset[str]) -> bool:
    """Whether a `str` is the payload itself, rather than its JSON text."""
    if not isinstance(result, str) or "string" not in types:
        return False
    try:
        data = decode(result)
    except InvalidJson:
        return True
    is_object, is_array = isinstance(data, dict), isinstance(data, list)
    return not ((is_object and "object" in types) or (is_array and "array" in types))
