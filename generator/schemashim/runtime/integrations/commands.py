"""What the command line integrations share."""

import json
import re
from collections.abc import Callable
from typing import Any

from ..decoding import encode
from ..errors import ContractError
from ..serving.changes import changelog_text
from ..serving.pins import consumer_from_environment
from ..serving.producer import Producer
from ..values import Object

VERSION_HELP = "The version of the output's schema, such as 1 or 1.1.0."
CHANGELOG_HELP = "List the changes to the output's schema."
SCHEMA_HELP = "Print the JSON Schema of the output."


class Commands:
    """Each method prints its result, and returns the exit status."""

    def __init__(self, producer: Producer, changelog: list[Object]) -> None:
        self._producer = producer
        self._changelog = changelog

    @property
    def version_help(self) -> str:
        return f"{VERSION_HELP} Supported: {', '.join(self._producer.contract.supported)}."

    def print_response(
        self,
        produce: Callable[[], Any],
        source: str,
        requested: str | None = None,
        *,
        tool_version: str | None = None,
        consumer: str | None = None,
        **params: Any,
    ) -> int:
        """Print a response. `produce` is called only if the requested version can be served."""
        producer, consumer = self._producer, consumer or consumer_from_environment()
        try:
            version = producer.negotiate(requested, consumer, source)
        except ContractError as error:
            return _print(producer.failure(error), 2)
        data = produce()
        try:
            return _print(
                producer.serve(data, source, version, tool_version, consumer, params, exact=True)
            )
        except ContractError as error:
            return _print(producer.failure(error), 1)

    def print_changelog(self, output: str) -> int:
        name = self._producer.contract.name
        if output == "json":
            return _print({"contract": name, "versions": self._changelog})
        print(changelog_text(name, self._changelog))
        return 0

    def print_schema(self, requested: str | None) -> int:
        try:
            return _print(self._producer.response_schema(self._producer.resolve(requested)))
        except ContractError as error:
            return _print(self._producer.failure(error), 2)


def _print(response: Any, status: int = 0) -> int:
    text = encode(response).decode()
    # Escape all but ASCII, so that any encoding of stdout can hold the text.
    print(re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text))
    return status
