"""The operations that the middleware serves in each version, beyond what its document lists.

A kept operation lives on in later versions, and a new status may reach the callers of earlier ones.
Both are copied into those versions, so that the rules of their components hold in them too.
"""

from dataclasses import dataclass, replace

from schemashim.contract.api_paths import paired_types, status_pairs, unnamed
from schemashim.contract.model import TypeRule
from schemashim.contract.versions import VersionReader
from schemashim.schema.dialects import Role
from schemashim.schema.grafting import Graft
from schemashim.schema.openapi import Message, Operation


@dataclass(frozen=True)
class MappedVersions:
    old: VersionReader
    new: VersionReader
    rules: list[TypeRule]


def lend_messages(hops: list[MappedVersions]) -> None:
    """Add kept operations and new statuses to each version's `served`. `hops` is oldest first."""
    for hop in hops:
        _keep_operations(hop)
    for hop in reversed(hops):
        _lend_statuses(hop)


def _keep_operations(hop: MappedVersions) -> None:
    old, new = hop.old, hop.new
    assert old.api
    ruled = {rule.old for rule in hop.rules if rule.keeps}
    taken = set(map(unnamed, new.served))
    graft = Graft(old.schema, new.schema, paired_types(old.schema, new.schema, hop.rules))
    for name, operation in old.served.items():
        is_kept = name in ruled or name not in old.api.operations
        if is_kept and unnamed(name) not in taken:
            new.served[name] = _copied_operation(operation, graft)
    new.schema = graft.result()


def _lend_statuses(hop: MappedVersions) -> None:
    old, new = hop.old, hop.new
    pairs = paired_types(old.schema, new.schema, hop.rules)
    graft = Graft(new.schema, old.schema, {after: before for before, after in pairs.items()})
    for name, before in old.served.items():
        if (after := new.served.get(pairs.get(name, ""))) is None:
            continue
        paired = status_pairs(before, after, pairs)
        lent = {
            status: _copied(replace(message, name=f"{name} {status}"), graft, "response")
            for status, message in after.responses.items()
            if status not in paired and message.bodies
        }
        old.served[name] = replace(before, responses=lent | before.responses)
    old.schema = graft.result()


def _copied_operation(operation: Operation, graft: Graft) -> Operation:
    responses = {key: _copied(one, graft, "response") for key, one in operation.responses.items()}
    request = _copied(operation.request, graft, "request")
    return replace(operation, request=request, responses=responses)


def _copied(message: Message, graft: Graft, role: Role) -> Message:
    bodies = {
        media_type: replace(body, definition=graft.copy(body.definition, role))
        for media_type, body in message.bodies.items()
    }
    return replace(message, definition=graft.copy(message.definition, role), bodies=bodies)
