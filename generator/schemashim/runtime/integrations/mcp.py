"""Tools for the official MCP SDK's `MCPServer`.

A client keeps one pair of schemas for each tool name, so each version is a tool of its own.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.server.mcpserver.utilities.func_metadata import FuncMetadata
from mcp.types import CallToolResult, InputRequiredResult
from pydantic import Field, ValidationError

from ..contract import Contract
from ..decoding import encode
from ..errors import ContractError
from ..routes import shortest_routes
from ..serving.pins import consumer_from_environment
from ..serving.producer import Producer
from ..values import Object
from ..version import Version
from .mcp_arguments import Arguments, InvalidInput
from .mcp_results import served, text_block
from .mcp_schema import input_schema, listed_schema, types_of


class _Versioned(FuncMetadata):
    """Adapts a tool's result. The SDK still calls the function in its usual way."""

    answer: Callable[[Any], CallToolResult]

    def convert_result(self, result: Any) -> CallToolResult | InputRequiredResult:
        is_error = isinstance(result, CallToolResult) and result.is_error
        if is_error or isinstance(result, InputRequiredResult):
            return super().convert_result(result)
        return self.answer(result)


@dataclass(frozen=True)
class _Intake:
    """The way of one version's arguments to the function."""

    arguments: Arguments
    version: str
    to: str
    consumer: str | None
    params: Mapping[str, Any]

    def adapted(self, sent: Object, taken: Object) -> Object:
        return self.arguments.adapted(sent, self.version, self.to, taken, self.params)

    def explained(self, refusal: ValidationError) -> InvalidInput:
        """The function's own objections, in the caller's names."""
        faults = (
            InvalidInput(one["msg"], self.arguments.callers_path(one["loc"], self.version, self.to))
            for one in refusal.errors()
        )
        return InvalidInput("; ".join(map(str, faults)))

    def record(self, outcome: str) -> None:
        producer = self.arguments.producer
        producer.record(self.to, self.version, self.consumer, outcome, facts_kept=None)

    def refused(self, error: ContractError) -> CallToolResult:
        self.record(error.code)
        return _failure(self.arguments.producer, error)


class _AdaptingTool(Tool):
    """Adapts a call's arguments before the SDK reads them."""

    intake: Any = Field(None, exclude=True)
    own_schema: Object = Field(default_factory=dict, exclude=True)
    """What the function takes, by its annotations."""

    async def run(self, arguments: Object, context: Any, convert_result: bool = False) -> Any:
        intake: _Intake = self.intake
        try:
            adapted = intake.adapted(arguments, self.own_schema)
        except ContractError as error:
            return intake.refused(error)
        try:
            result = await super().run(adapted, context, convert_result)
        except ToolError as error:
            # A subclass stands for a crash, whose text must stay on the server.
            if type(error) is ToolError and isinstance(error.__cause__, ValidationError):
                return intake.refused(intake.explained(error.__cause__))
            intake.record("ok")
            raise
        intake.record("ok")
        return result


class ArgumentTools:
    def __init__(self, arguments: Arguments) -> None:
        self._arguments = arguments

    def tools(
        self,
        function: Callable[..., Any],
        source: str,
        *,
        name: str | None = None,
        consumer: str | None = None,
        **params: Any,
    ) -> list[Tool]:
        """`NAME` for the default or pinned version, and one such as `NAME_v1_1_0` for each version.

        `function` takes arguments of version `source`. Its result is left to the SDK.
        """
        arguments, consumer = self._arguments, consumer or consumer_from_environment()
        contract, name = arguments.contract, name or _name_of(function)
        contract.target(source, params)
        versions = {name: arguments.producer.resolve(None, consumer).name} | {
            _versioned_name(name, version): version
            for version in contract.supported
            if _leads(contract, version, source)
        }
        return [
            _tool(function, tool_name, _Intake(arguments, version, source, consumer, params))
            for tool_name, version in versions.items()
        ]


class McpTools:
    def __init__(self, producer: Producer) -> None:
        self._producer = producer

    def tools(
        self,
        function: Callable[..., Any],
        source: str,
        *,
        arguments: ModuleType | None = None,
        name: str | None = None,
        tool_version: str | None = None,
        consumer: str | None = None,
        **params: Any,
    ) -> list[Tool]:
        """`NAME` for the default or pinned version, and one such as `NAME_v1_1_0` for each version.

        `function` returns data of version `source`. `arguments` is the package of a contract for
        what it takes. The pin is read now, since what a client has been told of a tool must go on
        fitting it.
        """
        producer, consumer = self._producer, consumer or consumer_from_environment()
        contract, name = producer.contract, name or _name_of(function)
        taking = _arguments_of(arguments) if arguments is not None else None
        # Without a contract of arguments, each version is paired with itself.
        pairs = _paired(contract, taking.contract if taking else contract)
        if source not in pairs:
            raise contract.unsupported(f"{contract.name} has no version {source!r:.40}")
        produced, taken = contract.version(pairs[source][0]), pairs[source][1]
        types = types_of(produced.schema)

        def is_offered(answered: str, sent: str) -> bool:
            if answered not in contract.supported or not _leads(contract, produced.name, answered):
                return False
            if taking is None:
                return True
            return sent in taking.contract.supported and _leads(taking.contract, sent, taken)

        def answer(version: Version[Any], result: Any) -> CallToolResult:
            def serve(payload: Any) -> bytes:
                return producer.serve_json(
                    payload, produced.name, version, tool_version, consumer, params
                )

            try:
                return served(result, types, serve)
            except ContractError as error:
                return _failure(producer, error)

        versions = {name: pairs[producer.resolve(None, consumer).name]} | {
            _versioned_name(name, version): pair
            for version, pair in pairs.items()
            if is_offered(*pair)
        }
        tools = []
        for tool_name, (answered, sent) in versions.items():
            version = contract.version(answered)
            intake = _Intake(taking, sent, taken, consumer, params) if taking else None
            tool = _tool(function, tool_name, intake, version)
            tool.fn_metadata = _Versioned(
                arg_model=tool.fn_metadata.arg_model,
                output_schema=listed_schema(producer.response_schema(version)),
                answer=partial(answer, version),
            )
            tools.append(tool)
        return tools


def _tool(
    function: Callable[..., Any],
    name: str,
    intake: _Intake | None,
    answered: Version[Any] | None = None,
) -> Tool:
    sent = intake.arguments.contract.version(intake.version) if intake else None
    status = " ".join(
        f"{verb} {version.title}{', which is deprecated' if version.deprecated else ''}."
        for verb, version in (("Takes", sent), ("Answers in", answered))
        if version
    )
    description = f"{inspect.getdoc(function) or ''}\n\n{status}".strip()
    if inspect.isfunction(type(function).__call__):  # The SDK reads no hints from an object.
        function = function.__call__  # type: ignore[operator]
    tool = (_AdaptingTool if intake else Tool).from_function(
        function, name, description=description, structured_output=False if answered else None
    )
    if sent is None:
        return tool
    if "object" not in types_of(sent.schema):
        raise TypeError(f"a tool's arguments are an object, and {sent.title} is not")
    schemas = {"own_schema": tool.parameters, "parameters": input_schema(sent.schema)}
    return tool.model_copy(update={"intake": intake, **schemas})


def _arguments_of(package: ModuleType) -> Arguments:
    name = f"{getattr(package, '__name__', '')}.mcp"
    module = import_module(name) if hasattr(package, "__path__") and find_spec(name) else package
    if not isinstance(arguments := getattr(module, "ARGUMENTS", None), Arguments):
        raise TypeError(
            "`arguments` must be the package of a contract with `role: request` and "
            "`integrations: [mcp]`, generated together with this one"
        )
    return arguments


def _paired(results: Contract, arguments: Contract) -> dict[str, tuple[str, str]]:
    """The versions of the result and of the arguments, for each version of the tool.

    A contract that lacks a version has not changed in it, so its previous one stands.
    """
    answered, sent = [*results.versions], [*arguments.versions]
    longer, shorter = sorted((answered, sent), key=len, reverse=True)
    if [name for name in longer if name in shorter] != shorter or longer[0] != shorter[0]:
        raise ValueError(
            f"cannot pair the versions of {results.name} ({', '.join(answered)}) and "
            f"{arguments.name} ({', '.join(sent)}): both must start with the same version, "
            "and one must have all versions of the other"
        )
    pairs, pair = {}, (answered[0], sent[0])
    for name in longer:
        pair = (name if name in answered else pair[0], name if name in sent else pair[1])
        pairs[name] = pair
    return pairs


def _leads(contract: Contract, source: str, target: str) -> bool:
    return target in shortest_routes(contract.adapters, source)


def _name_of(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _versioned_name(name: str, version: str) -> str:
    return f"{name}_v{re.sub('[^A-Za-z0-9]', '_', version)}"


def _failure(producer: Producer, error: ContractError) -> CallToolResult:
    return CallToolResult(content=[text_block(encode(producer.failure(error)))], is_error=True)
