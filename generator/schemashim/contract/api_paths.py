"""How an API contract names its operations, its types and their fields."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from schemashim.contract.cursor import Cursor
from schemashim.contract.model import TypeRule
from schemashim.contract.spec import RuleSpec
from schemashim.runtime.paths import split
from schemashim.schema.openapi import Api, Operation
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import shape_at
from schemashim.schema.shape import Schema
from schemashim.source.findings import suggest

Paths = tuple[FieldPath, ...]
NOT_KEPT = "`keep` is for an operation that only the old version has", "Remove it."

_STATUS = r"[1-5][0-9X]{2}|default"
_IN_OPERATION = re.compile(
    rf"(\*|webhook \S+|[A-Z]+ /\S*)(?: ({_STATUS}))?(?:([ .])(.*))?", re.DOTALL
)


def schema_of_types(api: Api) -> Schema:
    """The API's definitions, under a root that has each component and message as a property."""
    types = {name: {"$ref": f"#/$defs/{definition}"} for name, definition in api.types.items()}
    document = api.schema.document | {"type": "object", "properties": types}
    return Schema(document, api.schema.origins, is_api=True)


def operation_of(message: str) -> str:
    """`POST /orders` for itself and for `POST /orders 201`."""
    return " ".join(message.split(" ")[:2])


def is_skipped(operation: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(operation, pattern) for pattern in patterns)


def read_path(text: str, schema: Schema) -> FieldPath:
    """In an API, a path starts at a component or a message, which stands as its definition."""
    if not schema.is_api:
        return FieldPath.parse(text)
    if match := _IN_OPERATION.fullmatch(text):
        operation, status, separator, rest = match.groups()
        steps = split(rest) if rest else ()
        if separator == ".":
            steps = ("body", *steps)
        elif steps[:1] == ("header",):
            steps = tuple(step.lower() if isinstance(step, str) else step for step in steps)
        return FieldPath(
            steps or ("body",) * bool(status), " ".join(filter(None, (operation, status)))
        )
    # A component's own name may have dots in it.
    ends = [len(text), *(dot.start() for dot in reversed([*re.finditer(r"\.", text)]))]
    end = next((end for end in ends if text[:end] in schema.api_definitions), ends[-1])
    return FieldPath(split(text[end + 1 :]) if text[end:] else (), text[:end])


def names_a_type(text: str, old: Schema, new: Schema) -> bool:
    """Whether the text names a whole operation, response or component."""
    if match := _IN_OPERATION.fullmatch(text):
        return match[1] != "*" and match[3] is None
    return text in old.api_definitions or text in new.api_definitions


def read_type_rule(
    place: Cursor, spec: RuleSpec, sides: dict[str, tuple[Schema, str]], earlier: list[TypeRule]
) -> list[TypeRule]:
    """The rule, or none after a refusal."""
    old, new = (next(iter(names), None) for names in (spec.old, spec.new))
    for side, name in (("old", old), ("new", new)):
        schema, version = sides[side]
        if name and name not in schema.api_definitions:
            mend = suggest(name, schema.api_definitions)
            (place / side).refuse(f"version {version} has no {name}", mend, "unknown_field")
            return []
        if name and any(getattr(rule, side) == name for rule in earlier):
            (place / side).refuse(f"another rule already names {name}", "Merge the two rules.")
            return []
    if len(spec.old) > 1 or len(spec.new) > 1 or (old and new and _form(old) != _form(new)):
        message = "a rule joins one operation, response or component to one of the same kind"
        place.refuse(message, "Write one rule for each.")
        return []
    if spec.keep and (new or not (old and _is_call(old))):
        (place / "keep").refuse(*NOT_KEPT)
        return []
    if spec.keep and old and unnamed(old) in map(unnamed, sides["new"][0].api_definitions):
        (place / "keep").refuse(f"version {sides['new'][1]} has {old} itself", "Remove this rule.")
        return []
    if old and new and _has_unclear_parameters(old, new):
        message = "the parameters of the two paths agree neither in their names nor in their order"
        place.refuse(message, "Give each parameter the same name in both documents.")
        return []
    return [TypeRule(place.position, old, new, spec.keep)]


def _is_call(name: str) -> bool:
    return " /" in name and name == operation_of(name)


def _has_unclear_parameters(old: str, new: str) -> bool:
    """They are paired by name where both paths have the same, and else by position."""
    ours, theirs = parameter_names(old), parameter_names(new)
    if len(ours) != len(theirs):  # Rules say where the others go.
        return False
    moved = (name for name, other in zip(ours, theirs, strict=True) if name != other)
    return set(ours) != set(theirs) and any(name in theirs for name in moved)


def parameter_names(operation: str) -> list[str]:
    return re.findall(r"\{([^{}]*)\}", operation)


def _form(name: str) -> object:
    return name.count(" "), name.startswith("webhook ")


def paired_types(
    old: Schema, new: Schema, rules: list[TypeRule] | tuple[TypeRule, ...]
) -> dict[str, str]:
    """The new name of each old type that has one: by a rule, or else by being the same."""
    pairs = {rule.old: rule.new for rule in rules if rule.old and rule.new}
    ruled = {rule.old for rule in rules}
    taken = {rule.new for rule in rules}
    free = new.api_definitions.keys() - taken
    renamed = {unnamed(name): name for name in sorted(free - old.api_definitions.keys())}
    for name in sorted(
        old.api_definitions.keys() - ruled, key=lambda name: (name.count(" "), name)
    ):
        operation = operation_of(name)
        if name != operation:
            found = pairs.get(operation, "") + name.removeprefix(operation)
        else:
            found = name if name in free else renamed.pop(unnamed(name), "")
        if found in free:
            pairs[name] = found
    return pairs


def status_pairs(old: Operation, new: Operation, types: dict[str, str]) -> dict[str, str]:
    """For each status of the new operation, that under which the old one describes it."""
    by_name = {types.get(message.name): status for status, message in old.responses.items()}
    lists_success = any(status.startswith("2") for status in old.responses)
    pairs = {}
    for status, message in new.responses.items():
        wider = [status, f"{status[0]}XX"]
        if not (status.startswith("2") and lists_success):
            wider.append("default")
        found = by_name.get(message.name) or next((s for s in wider if s in old.responses), None)
        if found:
            pairs[status] = found
    return pairs


def unnamed(message: str) -> str:
    """To OpenAPI, paths that differ only in the names of their parameters are one."""
    return re.sub(r"\{[^{}]*\}", "{}", message)


def rule_paths(
    spec: RuleSpec, old: Schema, new: Schema, rules: list[TypeRule]
) -> Iterator[tuple[Paths, Paths]]:
    """The rule's old and new paths: once, or with `*` once for each operation that has them."""
    before = tuple(read_path(text, old) for text in spec.field or spec.old)
    after = tuple(read_path(text, new) for text in spec.field or spec.new)
    is_general = any(str(path.definition).startswith("*") for path in before + after)
    if not (old.is_api and (is_general or spec.field)):
        yield before, after
        return
    pairs = paired_types(old, new, rules)
    if not is_general:  # `field` names the old type, which may have been renamed.
        yield (
            before,
            tuple(FieldPath(p.steps, pairs.get(str(p.definition), p.definition)) for p in after),
        )
        return
    status = str((before + after)[0].definition).removeprefix("*")
    is_header = not status and (before + after)[0].steps[:1] == ("header",)
    is_found = False
    for names in pairs.items():
        if " " in names[0] and (is_header or names[0] == operation_of(names[0]) + status):
            ours, theirs = (
                tuple(FieldPath(path.steps, name) for path in paths)
                for name, paths in zip(names, (before, after), strict=True)
            )
            there = [*(shape_at(old, p) for p in ours), *(shape_at(new, p) for p in theirs)]
            if all(there) or (spec.field and any(there)):
                is_found = True
                yield ours, theirs
    if not is_found:
        yield before, after
