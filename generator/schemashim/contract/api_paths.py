"""How an API contract names its operations, its types and their fields."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from schemashim.contract.cursor import Cursor
from schemashim.contract.model import TypeRule
from schemashim.contract.spec import RuleSpec
from schemashim.runtime.message_names import MessageName, is_message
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
    name = MessageName.parse(message)
    return name.operation if name else message


def is_skipped(operation: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(operation, pattern) for pattern in patterns)


def read_path(text: str, schema: Schema) -> FieldPath:
    """Parse a path. In an API, its `definition` is the component or message that it starts at."""
    if not schema.is_api:
        return FieldPath.parse(text)
    if match := _IN_OPERATION.fullmatch(text):
        operation, status, separator, rest = match.groups()
        steps = split(rest) if rest else ()
        if separator == ".":
            steps = ("body", *steps)
        elif steps[:1] == ("header",):
            steps = tuple(step.lower() if isinstance(step, str) else step for step in steps)
        if status:
            return FieldPath(steps or ("body",), f"{operation} {status}")
        return FieldPath(steps, operation)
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
    """Return a list of the one rule, or an empty list if it is refused."""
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
    if len(spec.old) > 1 or len(spec.new) > 1 or (old and new and _kind(old) != _kind(new)):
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
    message = MessageName.parse(name)
    return message is not None and message.is_request


def _has_unclear_parameters(old: str, new: str) -> bool:
    """Whether the path parameters can be paired neither by name nor by position."""
    ours, theirs = parameter_names(old), parameter_names(new)
    if len(ours) != len(theirs):  # Field rules must then place the parameters.
        return False
    moved = (name for name, other in zip(ours, theirs, strict=True) if name != other)
    return set(ours) != set(theirs) and any(name in theirs for name in moved)


def parameter_names(operation: str) -> list[str]:
    return re.findall(r"\{([^{}]*)\}", operation)


def _kind(name: str) -> str:
    message = MessageName.parse(name)
    if message is None:
        return "component"
    if message.is_webhook:
        return "further webhook method" if message.status else "webhook"
    return "request" if message.is_request else "response"


def paired_types(
    old: Schema, new: Schema, rules: list[TypeRule] | tuple[TypeRule, ...]
) -> dict[str, str]:
    """Map each old type to its new name, which a rule gives or which has not changed."""
    pairs = {rule.old: rule.new for rule in rules if rule.old and rule.new}
    ruled = {rule.old for rule in rules}
    taken = {rule.new for rule in rules}
    free = new.api_definitions.keys() - taken
    renamed = {unnamed(name): name for name in sorted(free - old.api_definitions.keys())}
    # Operations come first, since a response follows the new name of its operation.
    unruled = old.api_definitions.keys() - ruled
    for name in sorted(unruled, key=lambda name: (name != operation_of(name), name)):
        operation = operation_of(name)
        if name != operation:
            found = pairs.get(operation, "") + name.removeprefix(operation)
        else:
            found = name if name in free else renamed.pop(unnamed(name), "")
        if found in free:
            pairs[name] = found
    return pairs


def status_pairs(old: Operation, new: Operation, types: dict[str, str]) -> dict[str, str]:
    """Map each status of the new operation to the old status that describes the same response."""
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
    """Remove the parameter names. OpenAPI treats `/a/{x}` and `/a/{y}` as the same path."""
    return re.sub(r"\{[^{}]*\}", "{}", message)


def rule_paths(
    spec: RuleSpec, old: Schema, new: Schema, rules: list[TypeRule]
) -> Iterator[tuple[Paths, Paths]]:
    """Yield a rule's old and new paths. A `*` rule yields them for each operation that has them."""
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
        if is_message(names[0]) and (is_header or names[0] == operation_of(names[0]) + status):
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
