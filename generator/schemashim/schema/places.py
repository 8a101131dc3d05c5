"""From a contract's paths to shapes, and from shapes back to paths."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from urllib.parse import unquote

from schemashim.runtime.paths import Steps
from schemashim.runtime.values import Object
from schemashim.schema.paths import FieldPath
from schemashim.schema.resources import Location
from schemashim.schema.shape import Schema, Shape, Variant
from schemashim.schema.walk import pointer_to
from schemashim.source.findings import Position
from schemashim.source.limits import MAX_NOTED_PLACES

_INDIRECT = frozenset({"if", "dependentSchemas", "contentSchema"})
"""Through these, an object can have the fields of a type that it is not of."""


def definition_pointers(schema: Schema, definition: str) -> list[str]:
    """Where `#/$defs/Leaf`, `common.json#/$defs/Leaf` or an API's `Order` lies in the document."""
    if schema.is_api:
        # FastAPI splits a model in two where its input and its output differ.
        forms = (definition, f"{definition}-Input", f"{definition}-Output")
        return [f"/$defs/{name}" for form in forms for name in schema.api_definitions.get(form, ())]
    if definition not in schema.pointers:
        root = [""] if definition == "#" else []  # The version's schema may be a part of its file.
        schema.pointers[definition] = _found(schema, definition) or root
    return schema.pointers[definition]


def _found(schema: Schema, definition: str) -> list[str]:
    file, _, fragment = definition.partition("#")
    follow = cache(lambda source, start: Location(source, start).follow(unquote(fragment)))
    entry = next(iter(schema.origins.values())).source
    found: dict[object, list[str]] = {}
    for name, origin in schema.origins.items():
        if not origin.source.document.path.as_posix().endswith(file.lstrip("./")):
            continue
        for start in {origin.resource.pointer, ()}:
            target = follow(origin.source, start)
            if target and target.pointer[: len(origin.pointer)] == origin.pointer:
                base = "" if name is None else f"/$defs/{name}"
                pointer = pointer_to(base, *target.pointer[len(origin.pointer) :])
                if _exists(schema, pointer):
                    found.setdefault(origin.source, []).append(pointer)
    pointers = found.get(entry) or (next(iter(found.values())) if len(found) == 1 else [])
    return sorted(set(pointers))


def _exists(schema: Schema, pointer: str) -> bool:
    try:
        return not pointer.endswith("/$defs") and isinstance(schema.node(pointer), dict)
    except (LookupError, TypeError, ValueError):
        return False


def shape_at(schema: Schema, path: FieldPath, *, or_undeclared: bool = False) -> Shape | None:
    pointers = [""] if path.definition is None else definition_pointers(schema, path.definition)
    if not pointers:
        return None
    start = schema.shape(*((pointer,) for pointer in pointers))
    return start.allowed_at(path.steps) if or_undeclared else start.at(path.steps)


def is_in_map(schema: Schema, path: FieldPath) -> bool:
    """Whether one step of the path names a key of a map, rather than a declared field."""
    for length in range(len(path.steps)):
        parent = shape_at(schema, FieldPath(path.steps[:length], path.definition))
        if parent and not parent.child(path.steps[length]):
            is_map = any(variant.is_map for variant in parent.of_kind("object"))
            return is_map and bool(shape_at(schema, path, or_undeclared=True))
    return False


def fields(shape: Shape) -> Iterator[tuple[Steps, Shape]]:
    """Every field below a shape, shallowest first, with each distinct shape opened once."""
    opened = {shape}
    waiting: deque[tuple[Steps, Shape]] = deque([((), shape)])
    while waiting:
        steps, parent = waiting.popleft()
        for step, child in parent.children().items():
            yield (*steps, step), child
            if child not in opened:
                opened.add(child)
                waiting.append(((*steps, step), child))


def every_field(root: Shape) -> Iterator[tuple[Steps, Shape]]:
    """Like `fields`, but open a definition at each of its uses, stopping only at recursion."""
    waiting: list[tuple[Steps, Shape, tuple[object, ...]]] = [((), root, ())]
    for steps, parent, above in islice(waiting, MAX_NOTED_PLACES):  # The list grows.
        for step, child in parent.children().items():
            yield (*steps, step), child
            if child.variants not in above:
                waiting.append(((*steps, step), child, (*above, child.variants)))


def own_fields(root: Shape, wanted: Callable[[Object], bool]) -> Iterator[tuple[Steps, Shape]]:
    """The fields of each type of an API, without those of the types that it refers to.

    An object is opened only if a `wanted` subschema may apply to a field in it.
    """
    schema = root.schema

    def may_apply(node: Object) -> bool:
        if wanted(node) or not _INDIRECT.isdisjoint(node):
            return True
        return "$ref" in node and is_wanted_type(node["$ref"][1:])

    @cache
    def is_wanted_type(pointer: str) -> bool:
        visited = (at for variant in schema.shape((pointer,)).variants for at in variant.visited)
        return any(wanted(schema.node(at)) for at in visited)

    @cache
    def holds_any(pointer: str) -> bool:
        return any(map(may_apply, schema.within(pointer)))

    waiting: list[tuple[Steps, Shape]] = [
        ((name,), shape) for name, shape in root.children().items()
    ]
    for steps, parent in waiting:  # The list grows.
        if any(holds_any(at) for one in parent.variants for at in one.applied + one.maybe_applied):
            for step, child in parent.children().items():
                yield (*steps, step), child
                if not any(variant.definitions for variant in child.variants):
                    waiting.append(((*steps, step), child))


def occurrences(schema: Schema, path: FieldPath) -> list[FieldPath]:
    """Return the paths from the root at which a path applies, up to `MAX_NOTED_PLACES`."""
    if schema.is_api and path.definition:
        return [FieldPath((path.definition, *path.steps))]
    return uses_within(schema.root, path)


def uses_within(root: Shape, path: FieldPath) -> list[FieldPath]:
    if path.definition is None:
        return [path]
    pointers = set(definition_pointers(root.schema, path.definition))
    return [
        FieldPath((*steps, *path.steps))
        for steps, shape in [((), root), *every_field(root)]
        if any(pointers.intersection(variant.visited) for variant in shape.variants)
    ]


def location_of(schema: Schema, pointer: str) -> Location | None:
    """Return where a subschema was written, or else where its nearest parent was."""
    tokens = pointer.split("/")[1:]
    name, rest = (tokens[1], tokens[2:]) if tokens[:1] == ["$defs"] else (None, tokens)
    location = schema.origins.get(name)
    for token in rest:
        location = location and (location.follow(f"/{token}") or location)
    return location


def position_of(shape: Shape, otherwise: Position) -> Position:
    pointers = [pointer for option in shape.options for pointer in option]
    location = location_of(shape.schema, pointers[0]) if pointers else None
    return location.position if location else otherwise


def written_path(schema: Schema, pointer: str) -> str | None:
    """The `#/...` by which a contract names a subschema."""
    if schema.is_api:
        return schema.api_names.get(pointer.removeprefix("/$defs/"))
    location = location_of(schema, pointer)
    if location is None:
        return None
    is_entry = location.source is next(iter(schema.origins.values())).source
    return pointer_to(
        "#" if is_entry else f"{location.source.document.path.name}#", *location.pointer
    )


def shared_definition(variant: Variant, in_union: bool) -> str | None:
    """Return the contract's name for a variant's definition, if a root path will not do."""
    schema, named = variant.schema, variant.definitions
    is_shared = any(schema.reference_counts[f"#{at}"] > 1 for at in named)
    # A definition that `allOf` extends does not have the variant's other fields.
    whole = [
        at
        for at in named
        if any(set(one.applied) >= _declaring(variant) for one in schema.shape((at,)).variants)
    ]
    return (
        written_path(schema, whole[-1])
        if whole and (in_union or is_shared or schema.is_api)
        else None
    )


def _declaring(variant: Variant) -> set[str]:
    return {at for at in variant.applied if "properties" in variant.schema.node(at)}
