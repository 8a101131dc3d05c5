"""The names of an API's types: `Order` is a component, and `POST /orders 201` is a message."""

from typing import NamedTuple


class MessageName(NamedTuple):
    """The name of a request (`POST /orders`), a response (`POST /orders 201`) or a webhook."""

    method: str
    """An HTTP method, or `webhook`."""
    path: str
    """A path template, or the name of a webhook."""
    status: str = ""

    @classmethod
    def parse(cls, name: str) -> "MessageName | None":
        """Split the name of a message. Return None for the name of a component."""
        method, space, rest = name.partition(" ")
        path, _, status = rest.partition(" ")
        return cls(method, path, status) if space else None

    @property
    def operation(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def is_webhook(self) -> bool:
        return self.method == "webhook"

    @property
    def is_request(self) -> bool:
        """Whether a caller sends it. The application sends the responses and the webhooks."""
        return not self.status and not self.is_webhook


def is_message(name: str) -> bool:
    """Whether a type of an API is a message rather than a component."""
    return MessageName.parse(name) is not None
