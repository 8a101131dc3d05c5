"""What a mapping between two versions of an API must decide, beyond the fields of its types."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from schemashim.compiler.checks.guesses import scalar
from schemashim.compiler.checks.moves import is_required
from schemashim.compiler.checks.suggestions import Suggestion, with_option
from schemashim.compiler.checks.words import words
from schemashim.compiler.linking.api import counterpart_type
from schemashim.contract.api_paths import is_skipped, paired_types, read_path
from schemashim.contract.model import Contract, Mapping, Rule
from schemashim.contract.variables import Param, Sibling
from schemashim.ir.adapters import Adapter
from schemashim.ir.effects import attempts
from schemashim.ir.operations import Check, Require
from schemashim.schema.openapi import Message, Operation
from schemashim.schema.paths import FieldPath, starts_with
from schemashim.source.findings import Findings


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
    """By their `operationId`, or else by their paths. Where two fit, neither is taken."""
    moves: dict[str, str] = {}
    for is_evidence in (_have_one_id, _have_like_paths):
        pairs = [
            (name, other)
            for name, other in product(gone, added)
            if name not in moves
            and other not in moves.values()
            and old[name].method == new[other].method
            and name.count("{") == other.count("{")
            and (old[name].path is None) == (new[other].path is None)
            and is_evidence(old[name], new[other])
        ]
        uses = Counter(name for pair in pairs for name in pair)
        moves |= {name: other for name, other in pairs if uses[name] == uses[other] == 1}
    return moves


def _have_one_id(old: Operation, new: Operation) -> bool:
    own = old.location.value.get("operationId")
    return bool(own) and new.location.value.get("operationId") == own


def _have_like_paths(old: Operation, new: Operation) -> bool:
    """Whether one path ends with the other, but for spelling, plurals and a version's number."""
    shorter, longer = sorted((_segments(old), _segments(new)), key=len)
    return any(shorter) and longer[-len(shorter) :] == shorter


def _segments(operation: Operation) -> list[str]:
    """The segments of its path, in which a parameter is the empty text."""
    segments = operation.name.partition(" ")[2].strip("/").split("/")
    return [
        "" if one.startswith("{") else "".join(word.removesuffix("s") for word in words(one))
        for one in segments
        if not re.fullmatch(r"v\d[\w.]*", one)
    ]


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
            if isinstance(one, Check) and any(_decides(rule, old, new) for rule in mapping.rules):
                continue
            problem = f"at {new}, version {mapping.new.name} allows {one.rejects}".replace(
                "the target", f"version {mapping.old.name}"
            )
            options = ["missing: reject", "default: VALUE"]
            if isinstance(one, Check):
                other = (
                    "unfit: {use: VALUE}" if is_required(mapping.old.schema, old) else "unfit: omit"
                )
                options = ["unfit: reject", other]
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


def _decides(rule: Rule, old: FieldPath, new: FieldPath) -> bool:
    """Whether the rule gives the value at run time, so that no further option can apply to it."""
    if rule.is_hook:
        return any(
            path.definition == old.definition and starts_with(old.steps, path.steps)
            for path in rule.old
        )
    return new in rule.new and bool(rule.unfit and isinstance(rule.unfit.value, Param | Sibling))
