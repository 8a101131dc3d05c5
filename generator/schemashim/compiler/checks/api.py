"""What a mapping between two versions of an API must decide, beyond the fields of its types."""

from collections.abc import Iterator

from schemashim.compiler.checks.guesses import scalar
from schemashim.compiler.checks.suggestions import Suggestion, with_option
from schemashim.contract.api_paths import is_skipped, paired_types, read_path
from schemashim.contract.model import Contract, Mapping
from schemashim.ir.adapters import Adapter
from schemashim.ir.effects import attempts, effects_of
from schemashim.ir.operations import Check, Require
from schemashim.schema.openapi import Operation
from schemashim.schema.paths import FieldPath
from schemashim.source.findings import Findings, nearest


def operation_suggestions(
    contract: Contract, mapping: Mapping, findings: Findings
) -> list[Suggestion]:
    """For the operations and the successful statuses that only one version has."""
    if not (contract.api and mapping.old.api and mapping.new.api):
        return []
    old, new = (
        {
            name: one
            for name, one in api.operations.items()
            if not is_skipped(name, contract.api.skip)
        }
        for api in (mapping.old.api, mapping.new.api)
    )
    pairs = paired_types(mapping.old.schema, mapping.new.schema, mapping.type_rules)
    settled_old = pairs.keys() | {rule.old for rule in mapping.type_rules}
    settled_new = {*pairs.values(), *(rule.new for rule in mapping.type_rules)}
    gone, added = [n for n in old if n not in settled_old], [n for n in new if n not in settled_new]
    found = list(_one_sided(mapping, gone, added, _likely_moves(gone, added, old, new)))
    for name, before in old.items():
        if after := new.get(pairs.get(name, "")):
            _check_other_bodies(mapping, before, after, pairs, findings)
            ours, theirs = (
                [
                    m.name
                    for status, m in one.responses.items()
                    if status.startswith("2") and m.name not in settled
                ]
                for one, settled in ((before, settled_old), (after, settled_new))
            )
            if ours and theirs:
                found += _one_sided(mapping, ours, theirs, dict(zip(ours, theirs, strict=False)))
    return found


def _likely_moves(
    gone: list[str], added: list[str], old: dict[str, Operation], new: dict[str, Operation]
) -> dict[str, str]:
    """By their `operationId`, or else by their names among those of the same method."""
    moves: dict[str, str] = {}
    for name in gone:
        alike = [
            other
            for other in added
            if other not in moves.values()
            and old[name].method == new[other].method
            and name.count("{") == other.count("{")
            and (old[name].path is None) == (new[other].path is None)
        ]
        own = old[name].location.value.get("operationId")
        named = (
            other for other in alike if own and new[other].location.value.get("operationId") == own
        )
        if match := next(named, None) or nearest(name, alike, cutoff=0.7):
            moves[name] = match
    return moves


def _one_sided(
    mapping: Mapping, gone: list[str], added: list[str], moves: dict[str, str]
) -> Iterator[Suggestion]:
    sides = (("old", gone, mapping.old, mapping.new), ("new", added, mapping.new, mapping.old))
    for side, names, own, other in sides:
        for name in names:
            problem = f"only version {own.name} has {name}, not {other.name}, and no rule says why"
            alone, paths = f"{{{side}: {scalar(name)}}}", (FieldPath((), name),)
            move = next((pair for pair in moves.items() if pair[side == "new"] == name), None)
            if move:
                rule = f"{{old: {scalar(move[0])}, new: {scalar(move[1])}}}"
                yield Suggestion(
                    "unmapped_field", paths, problem, rule, "if it was moved", otherwise=alone
                )
            else:
                yield Suggestion(
                    "unmapped_field", paths, problem, alone, "if it was removed" * (side == "old")
                )


def _check_other_bodies(
    mapping: Mapping, old: Operation, new: Operation, pairs: dict[str, str], findings: Findings
) -> None:
    after = {message.name: message for message in (new.request, *new.responses.values())}
    changed = [
        f"the body of {message.name}"
        for message in (old.request, *old.responses.values())
        if (other := after.get(pairs.get(message.name, "")))
        and other.other_body != message.other_body
    ]
    for what in changed + [f"the cookies of {old.name}"] * (old.cookies != new.cookies):
        message = f"{what} changed in version {mapping.new.name}, and only JSON can be adapted"
        _refuse_body(mapping, old.name, message, findings)


def check_json_patches(mapping: Mapping, adapter: Adapter, findings: Findings) -> None:
    """A JSON Patch names the resource's fields inside its strings, where no adapter looks."""
    for name, operation in mapping.new.api.operations.items() if mapping.new.api else ():
        if "application/json-patch+json" in operation.request.media_types and not adapter.is_up:
            answers = (one.name for status, one in operation.responses.items() if status < "3")
            edits = effects_of(adapter, (one for one in answers if one in adapter.roots)).edits
            if {"move", "convert"}.intersection(edits.values()):
                message = f"{name} takes a JSON Patch, whose paths and values cannot be adapted"
                _refuse_body(mapping, name, message, findings)


def _refuse_body(mapping: Mapping, operation: str, message: str, findings: Findings) -> None:
    skip = f"`skip: [{scalar(operation)}]`"
    mend = f"Serve both forms in the application, and list it under `api:` as {skip}."
    findings.add(mapping.position, "unsupported_body", message, mend)


def undecided(mapping: Mapping, adapter: Adapter) -> list[Suggestion]:
    """The values of a valid response that the older version cannot hold, and no rule decides on."""
    if adapter.is_up or mapping.unfit:
        return []
    rules = {path: rule for rule in mapping.rules for path in rule.new}
    found = {}
    for one, action in attempts(
        adapter, (name for name, root in adapter.roots.items() if root.is_needed)
    ):
        if isinstance(one, Check | Require) and one.new_place and not (action or one.final):
            old, new = (
                read_path(one.new_place, mapping.old.schema),
                read_path(one.place, mapping.new.schema),
            )
            problem = f"at {new}, version {mapping.new.name} allows {one.rejects}".replace(
                "the target", f"version {mapping.old.name}"
            )
            options = (
                ("missing: reject", "default: VALUE")
                if isinstance(one, Require)
                else ("unfit: reject", "unfit: omit")
            )
            found[new] = with_option(
                "undecided",
                problem,
                "if such a response is to fail",
                old,
                new,
                rules.get(new),
                *options,
            )
    return list(found.values())
