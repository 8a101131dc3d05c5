"""One plan of an API as the adapter that its middleware runs."""

from collections.abc import Iterator

from schemashim.compiler.linking.api import operation_pairs
from schemashim.compiler.linking.field_map import field_map_of
from schemashim.compiler.linking.model import Plan, Traffic
from schemashim.compiler.lowering import lenient
from schemashim.compiler.lowering.adapters import lowered_bodies
from schemashim.compiler.lowering.context import Context, Mode, Unit
from schemashim.compiler.lowering.functions import Finisher
from schemashim.compiler.outline import Outline
from schemashim.compiler.renamings import RenamingsBuilder
from schemashim.contract.api_paths import is_skipped
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter, inside
from schemashim.ir.traffic import MessageStep, TrafficAdapter
from schemashim.runtime.http.api.table import URL, MessageKey
from schemashim.runtime.media_types import Codec
from schemashim.runtime.message_names import MessageName
from schemashim.runtime.paths import split
from schemashim.schema.openapi import PARAMETER_PARTS

_ALL_PARTS = ("request", "body", *PARAMETER_PARTS)


def lower_traffic(plan: Plan, outlines: dict[str, Outline], skip: list[str]) -> TrafficAdapter:
    # Webhooks do not pass through the middleware.
    messages = [one for one in plan.traffic if not _name(one.source).is_webhook]
    # A link's node has the types of the whole request, so it would be checked for its body's sake.
    messages = [one for one in messages if one.source.status != URL or _changes_url(plan, one)]
    context = Context(plan, lenient.operations)
    entries = [Unit(one.node, "root", mode=_mode(plan, one)) for one in messages]
    finisher = Finisher(context, lowered_bodies(context, entries), outlines, "message")
    functions, adapter = finisher.adapter(entries)
    renamings, steps = RenamingsBuilder(field_map_of(plan)), {}
    for message, function in zip(messages, functions, strict=True):
        if function or message.source != message.target:
            parts = {*_parts(adapter, (ir.Call(function),))} if function else set()
            fields = renamings.name(message.node)
            steps[message.source] = MessageStep(message.target, function, (*sorted(parts),), fields)
    gone = _gone(plan, skip) if plan.up else ()
    return TrafficAdapter(adapter, steps, gone, renamings.result())


def _name(key: MessageKey) -> MessageName:
    name = MessageName.parse(key.operation)
    assert name
    return name


def _changes_url(plan: Plan, link: Traffic) -> bool:
    [parts] = plan.nodes[link.node].objects
    is_same = all(plan.nodes[child].identical for child in parts.children)
    return link.source != link.target or parts.edits_keys or not is_same


def _mode(plan: Plan, message: Traffic) -> Mode:
    """The application judges a request by itself, but no one judges a response for the caller."""
    if message.codec is Codec.MERGE_PATCH or message.source.status == URL:
        return Mode(is_lenient=True, enforces=not plan.up, patch="merge")
    methods = {_name(key).method for key in (message.source, message.target)}
    is_patch = plan.up and "PATCH" in methods
    return Mode(is_lenient=True, enforces=not plan.up, patch="plain" if is_patch else "")


def _gone(plan: Plan, skip: list[str]) -> tuple[str, ...]:
    paired = {old.name for old, _ in operation_pairs(plan.mapping)}
    names = (name for name, one in plan.source.served.items() if one.path and name not in paired)
    return tuple(name for name in names if not is_skipped(name, skip))


def _parts(adapter: Adapter, operations: ir.Operations) -> Iterator[str]:
    """Those of a message that operations on the whole of it read or write."""
    for one in operations:
        match one:
            case ir.Call(function):
                yield from _parts(adapter, adapter.functions[function].operations)
            case ir.Match():
                yield from _parts(adapter, inside(one))
            case ir.Move() | ir.KeepNull():
                yield from (one.source[0], one.target[0])
            case ir.Hook():
                yield from (path[0] for path in one.sources + one.targets)
            case ir.SetAside(paths):
                yield from (path[0] for path in paths)
            case ir.Forbid(path):
                yield str(split(path)[0])
            case ir.Fill(value=ir.Computed()) | ir.Check(path=None) | ir.Finish():
                yield from _ALL_PARTS
            case ir.Read() | ir.Own() | ir.Fill() | ir.Drop() | ir.Dissolve() | ir.Require():
                yield one.path[0]
