"""Tools for the official MCP SDK's `MCPServer`.

A client keeps one output schema for each tool name, so each version is a tool of its own.
"""

import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from mcp.server.mcpserver.tools import Tool
from mcp.server.mcpserver.utilities.func_metadata import FuncMetadata
from mcp.types import CallToolResult, InputRequiredResult, TextContent

from ..decoding import decode, decode_exact, encode, with_floats
from ..errors import ContractError, InvalidJson
from ..routes import shortest_routes
from ..serving.pins import consumer_from_environment
from ..serving.producer import Producer
from ..version import Version
from .mcp_schema import listed_schema, types_of


class _Versioned(FuncMetadata):
    """Adapts a tool's result. The SDK still calls the function in its usual way."""

    answer: Callable[[Any], CallToolResult]

    def convert_result(self, result: Any) -> CallToolResult | InputRequiredResult:
        is_error = isinstance(result, CallToolResult) and result.is_error
        if is_error or isinstance(result, InputRequiredResult):
            return super().convert_result(result)
        return self.answer(result)


class McpTools:
    def __init__(self, producer: Producer) -> None:
        self._producer = producer

    def tools(
        self,
        function: Callable[..., Any],
        source: str,
        *,
        name: str | None = None,
        tool_version: str | None = None,
        consumer: str | None = None,
        **params: Any,
    ) -> list[Tool]:
        """`NAME` for the default or pinned version, and one such as `NAME_v1_1_0` for each version.

        `function` returns data of version `source`. The pin is read now, since what a client has
        been told of a tool must go on fitting it.
        """
        producer, consumer = self._producer, consumer or consumer_from_environment()
        name = name or getattr(function, "__name__", type(function).__name__)
        produced = producer.contract.version(source)
        reachable = shortest_routes(producer.contract.adapters, produced.name)
        versions = {name: producer.resolve(None, consumer)} | {
            f"{name}_v{re.sub('[^A-Za-z0-9]', '_', version)}": producer.contract.versions[version]
            for version in producer.contract.supported
            if version in reachable
        }
        types = types_of(produced.schema)

        def answer(version: Version[Any], result: Any) -> CallToolResult:
            try:
                payload = encode(result) if _is_string(result, types) else result
                text = producer.serve_json(payload, source, version, tool_version, consumer, params)
                # The SDK would write a `Decimal` as a string.
                response = with_floats(decode_exact(text), keep_integers=True)
            except ContractError as error:
                return CallToolResult(content=_text(encode(producer.failure(error))), is_error=True)
            structured = response if isinstance(response, dict) else {"result": response}
            return CallToolResult(content=_text(text), structured_content=structured)

        return [
            self._tool(function, tool_name, version, partial(answer, version))
            for tool_name, version in versions.items()
        ]

    def _tool(
        self,
        function: Callable[..., Any],
        name: str,
        version: Version[Any],
        answer: Callable[[Any], CallToolResult],
    ) -> Tool:
        remark = ", which is deprecated" if version.deprecated else ""
        status = f"Answers in {version.title}{remark}."
        description = f"{inspect.getdoc(function) or ''}\n\n{status}".strip()
        if inspect.isfunction(type(function).__call__):  # The SDK reads no hints from an object.
            function = function.__call__  # type: ignore[operator]
        tool = Tool.from_function(function, name, description=description, structured_output=False)
        tool.fn_metadata = _Versioned(
            arg_model=tool.fn_metadata.arg_model,
            output_schema=listed_schema(self._producer.response_schema(version)),
            answer=answer,
        )
        return tool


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


def _text(json: bytes) -> list[Any]:
    return [TextContent(type="text", text=json.decode())]
