"""Tools for the official MCP SDK's `MCPServer`.

A client keeps one output schema for each tool name, so each version is a tool of its own.
"""

import inspect
import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult, TextContent

from schemashim.core.routes import shortest_routes

from ..decoding import as_decoded
from ..errors import ContractError
from ..serving.pins import consumer_from_environment
from ..serving.producer import Producer
from ..version import Version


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
        name = name or function.__name__
        reachable = shortest_routes(
            producer.contract.adapters, producer.contract.version(source).name
        )
        versions = {name: producer.resolve(None, consumer)} | {
            f"{name}_v{re.sub('[^A-Za-z0-9]', '_', version)}": producer.contract.versions[version]
            for version in producer.contract.supported
            if version in reachable
        }

        def answer(data: Any, version: Version[Any]) -> CallToolResult:
            try:
                served = producer.serve(data, source, version, tool_version, consumer, params)
            except ContractError as error:
                return CallToolResult(content=[_as_text(producer.failure(error))], is_error=True)
            response = as_decoded(served)
            return CallToolResult(content=[_as_text(response)], structured_content=response)

        return [self._tool(function, *named, answer) for named in versions.items()]

    def _tool(
        self,
        function: Callable[..., Any],
        name: str,
        version: Version[Any],
        answer: Callable[[Any, Version[Any]], CallToolResult],
    ) -> Tool:
        @wraps(function)
        def call(**arguments: Any) -> CallToolResult:
            return answer(function(**arguments), version)

        @wraps(function)
        async def call_async(**arguments: Any) -> CallToolResult:
            return answer(await function(**arguments), version)

        status = f"Answers in {version.title}{', which is deprecated' * bool(version.deprecated)}."
        tool = Tool.from_function(
            call_async if inspect.iscoroutinefunction(function) else call,
            name=name,
            description=f"{inspect.getdoc(function) or ''}\n\n{status}".strip(),
            structured_output=False,
        )
        tool.fn_metadata.output_schema = _for_clients(self._producer.response_schema(version))
        return tool


def _for_clients(node: Any) -> Any:
    """Without the keywords for which the SDK's client would reject valid results."""
    if isinstance(node, list):
        return [_for_clients(member) for member in node]
    if not isinstance(node, dict):
        return node
    return {
        key: _for_clients(value) for key, value in node.items() if not _is_misjudged(key, value)
    }


def _is_misjudged(keyword: str, value: Any) -> bool:
    """The client divides doubles, and knows only Python's regular expressions."""
    if keyword == "pattern" and isinstance(value, str):
        try:
            re.compile(value)
        except re.error:
            return True
    return keyword == "multipleOf" and isinstance(value, float)


def _as_text(response: Any) -> TextContent:
    return TextContent(type="text", text=json.dumps(response))
