"""The operations for the objects that fields move out of."""

from collections.abc import Iterator

from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import ObjectPlan
from schemashim.compiler.lowering.context import (
    Mode,
    keys,
    names_at,
)
from schemashim.ir import operations as ir
from schemashim.runtime.paths import Steps
from schemashim.schema.paths import starts_with


def owned_parents(plan: ObjectPlan, operations: list[ir.Operation], mode: Mode) -> Iterator[ir.Own]:
    paths = [one.source for one in operations if isinstance(one, ir.Move)]
    paths += [path for one in operations if isinstance(one, ir.Hook) for path in one.sources]
    paths += [one.path for one in operations if isinstance(one, ir.Drop | ir.Dissolve)]
    for parent in sorted({path[:n] for path in paths for n in range(1, len(path))}):
        steps = [parent[:n] for n in range(1, len(parent) + 1)]
        is_object = (
            all(
                (shape := plan.source.at(one))
                and shape.kinds == {"object"}
                and not plan.source.may_be_anything(one)
                for one in steps
            )
            and parent[0] not in plan.source.conditional
            and not mode.is_lenient
        )
        is_discarded = is_object and _is_only_read(parent, operations)
        always = is_object and plan.source.guarantees(parent) and not mode.may_be_incomplete
        yield ir.Own(parent, always, is_object, is_discarded)


def dissolves(plan: ObjectPlan, mode: Mode) -> Iterator[ir.Dissolve]:
    for dissolve in plan.dissolves:
        parent = plan.source.at(dissolve.path)
        is_nullable = bool(parent and "null" in parent.kinds) or mode.patch == "merge"
        or_null = is_nullable and plan.accounts_for_null(dissolve.path)
        leftovers = dissolve.leftovers if dissolve.may_have_leftovers or mode.is_lenient else None
        rejected = []
        may_be_other = mode.is_lenient or (parent and parent.kinds - {"object", "null"})
        if leftovers == "reject" or may_be_other:
            rejected.append("anything but its declared fields")
        rejects_null = is_nullable and not or_null
        if rejects_null:
            rejected.append("null, unless a one-sided rule lets it be dropped")
        is_map = parent and any(variant.is_map for variant in parent.of_kind("object"))
        meets_declared = may_be_other or rejects_null or is_map
        yield ir.Dissolve(
            keys(dissolve.path),
            dissolve.leftovers if leftovers or is_nullable else "none",
            or_null,
            loses="undeclared keys are dropped" if leftovers == "drop" else None,
            respells="an empty parent" if may_be_empty(plan.source, dissolve.path) else None,
            rejects="; ".join(rejected) or None,
            final=True,
            only_undeclared=leftovers in ("drop", "reject") and not meets_declared,
            **names_at(plan, dissolve.path),
        )


def _is_only_read(parent: ir.Keys, operations: list[ir.Operation]) -> bool:
    """Whether the parent is removed unseen, once plain moves have taken what they need of it."""
    is_removed = False
    for one in operations:
        if isinstance(one, ir.Dissolve) and starts_with(one.path, parent):
            is_removed |= one.path == parent
            if one.leftovers != "none":
                return False
        elif isinstance(one, ir.Move) and starts_with(one.source, parent):
            if one.operations or one.stays is not None or len(one.source) > len(parent) + 1:
                return False
        elif isinstance(one, ir.Hook) and any(starts_with(path, parent) for path in one.sources):
            return False
    return is_removed and len(parent) == 1


def may_be_empty(members: Members, path: Steps) -> bool:
    """Whether an optional object there can have no key, and so mean no more than its absence."""
    shape = members.at(path)
    objects = shape.of_kind("object") if shape and not members.requires(path) else []
    return any(not variant.required for variant in objects)
