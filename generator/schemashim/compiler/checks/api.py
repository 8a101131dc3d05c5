"""What a mapping between two versions of an API must decide, beyond the fields of its types."""

from collections.abc import Iterator

from schemashim.compiler.checks.guesses import scalar
from schemashim.compiler.checks.suggestions import Suggestion, with_option
from schemashim.compiler.linking.api import counterpart_type
from schemashim.contract.api_paths import is_skipped, paired_types, read_path
from schemashim.contract.model import Contract, Mapping
from schemashim.ir.adapters import Adapter
from schemashim.ir.effects import attempts
from schemashim.ir.operations import Check, Require
from schemashim.schema.openapi import Message, Operation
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
            _check_bodies(mapping, before, after, pairs, findings)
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
            move = next((pair for pair in moves.items() if name in pair), None)
            if move:
                rule = f"{{old: {scalar(move[0])}, new: {scalar(move[1])}}}"
                yield Suggestion(
                    "unmapped_field", paths, problem, rule, "if it was moved", otherwise=alone
                )
            else:
                doubt = "if it was removed" if side == "old" else ""
                yield Suggestion("unmapped_field", paths, problem, alone, doubt)


def _check_bodies(
    mapping: Mapping, old: Operation, new: Operation, pairs: dict[str, str], findings: Findings
) -> None:
    ways = [(old.request, new.request) if old.path else (new.request, old.request)]
    after = {message.name: message for message in new.responses.values()}
    ways += [(after[pairs[one.name]], one) for one in old.responses.values() if one.name in pairs]
    for sent, read in ways:
        if fault := _body_fault(sent, read):
            message = f"in version {mapping.new.name}, the body of {sent.name} {fault}"
            skip = f"`skip: [{scalar(old.name)}]`"
            mend = f"Serve both forms in the application, and list it under `api:` as {skip}."
            findings.add(mapping.position, "unsupported_body", message, mend)


def _body_fault(sent: Message, read: Message) -> str | None:
    """Why a body that one version sends cannot be brought into a form that the other reads."""
    for media_type, digest in sent.opaque.items():
        if read.opaque.get(media_type) != digest:
            return f"has changed as {media_type}, which cannot be adapted"
    for media_type, body in sent.bodies.items():
        other = counterpart_type(sent, media_type, read)
        if other and read.bodies[other].codec is not body.codec:
            codecs = body.codec, read.bodies[other].codec
            if not all(codec.is_json for codec in codecs):
                return f"changes between {media_type} and {other}, which cannot be adapted"
    return None


def undecided(mapping: Mapping, adapter: Adapter) -> list[Suggestion]:
    """The values of a valid response that the older version cannot hold, and no rule decides on."""
    if adapter.is_up or mapping.unfit:
        return []
    rules = {path: rule for rule in mapping.rules for path in rule.new}
    found = {}
    for one, action in attempts(
        adapter, (name for name, root in adapter.roots.items() if root.is_needed)
    ):
        if isinstance(one, Check) and one.in_source:
            continue  # It rejects only what the newer version does not allow either.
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
