"""What the middleware does to the messages of an API, along one mapping in one direction."""

from dataclasses import dataclass

from schemashim.ir.adapters import Adapter
from schemashim.runtime.http.api.table import MessageKey
from schemashim.runtime.renamings import TypeRenamings


@dataclass(frozen=True)
class MessageStep:
    target: MessageKey
    function: str | None
    parts: tuple[str, ...]
    """Those of the message that the function reads or writes."""
    fields: str | None


@dataclass(frozen=True)
class TrafficAdapter:
    adapter: Adapter
    steps: dict[MessageKey, MessageStep]
    """For the messages that change, or that get another key."""
    gone: tuple[str, ...]
    """The operations of the source that the target does not serve."""
    fields: dict[str, TypeRenamings]
