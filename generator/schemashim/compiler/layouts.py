"""What `restore` must know of an adapter, beyond what it sees by converting a payload.

A layout is a graph, with a node for each place of the source that has something to say or leads
to one that has. The node of a whole payload has the name of its type. A node may have:

- `fields` and `each`: the nodes of an object's fields, and of elements or other entries.
- `hidden`: the fields that are dropped. `hidden_at_times`: those that only some branches drop.
- `moved`: the fields that leave the object, so that a client may see them without it.
- `key`: the field that tells a list's elements apart, by a note in any version.
- `sole`: the client sees no list here. `flat`: it sees the inner lists, at this key, as one.
- `ordered`: the client sees this map as a list. `hooked`: a hook converts the value.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from schemashim.contract.model import Contract
from schemashim.ir import operations as ir
from schemashim.ir.adapters import BOX, Adapter, route, walk
from schemashim.ir.trace import trace
from schemashim.runtime.paths import EACH, Step, Steps, join
from schemashim.runtime.values import Object
from schemashim.schema.kinds import KEY
from schemashim.schema.shape import Shape


@dataclass(frozen=True)
class _Visit:
    """One way in which the adapter may treat a value."""

    kind: str
    """`object`, `each`, `plain`, `hook` or the name of a converter."""
    name: str = ""
    """The function, or the converter's key."""
    path: ir.Keys = ()
    """Where the value lies in the function's object."""
    declared: ir.Keys | None = None
    """The fields of the union's branch that it is for."""


def layout_of(contract: Contract, adapters: list[Adapter], adapter: Adapter) -> dict[str, Object]:
    back = route(adapters, adapter.target, adapter.source)
    return _Layout(contract, adapters, adapter, back).nodes() if back else {}


class _Layout:
    def __init__(
        self, contract: Contract, adapters: list[Adapter], adapter: Adapter, back: list[Adapter]
    ) -> None:
        self._contract, self._adapters, self._adapter = contract, adapters, adapter
        # A constant default is the same before and after an edit, and so needs no mention.
        self._derives = any(
            isinstance(one, ir.Fill) and isinstance(one.value, ir.Computed | ir.Variable)
            for hop in back
            for function in hop.functions.values()
            for one in walk(function.operations)
        )
        self._keyed = [
            name
            for name, version in contract.versions.items()
            if any(note.key for note in version.notes.values())
        ]
        self._names: dict[tuple[frozenset[_Visit], Shape], str] = {}
        self._waiting: list[tuple[str, Steps, frozenset[_Visit], Shape]] = []

    def nodes(self) -> dict[str, Object]:
        for name, root in self._adapter.roots.items():
            if root.function and (shape := self._shape(self._adapter.source, name, ())):
                visits = frozenset(self._visits((ir.Call(root.function),)))
                self._names.setdefault((visits, shape), name)
                self._waiting.append((name, (), visits, shape))
        return _pruned({_name(*one[:2]): self._node(*one) for one in self._waiting})  # It grows.

    def _shape(self, version: str, root: str, path: Steps) -> Shape | None:
        return self._contract.versions[version].schema.root.at((root, *path) if root else path)

    def _visits(self, operations: ir.Operations, keys: ir.Keys | None = None) -> Iterator[_Visit]:
        found: list[_Visit] = []
        for one in operations:
            match one:
                case ir.Attempt():
                    found += self._visits((one.operation,), keys)
                case ir.Match() | ir.Agree():
                    cases = (case for case in one.cases if not case.is_lacking)
                    found += (v for c in cases for v in self._visits(c.operations, c.keys or keys))
                case ir.Each():
                    found.append(_Visit("each", one.function))
                case ir.Convert():
                    kind = "hook" if one.is_hook else one.function
                    found.append(_Visit(kind, one.options.get("key") or ""))
                case ir.Call() if self._adapter.functions[one.function].form == "value":
                    found += self._visits(self._adapter.functions[one.function].operations, keys)
                case ir.Call():
                    is_boxed = self._adapter.functions[one.function].form == "box"
                    found += self._at(one.function, (BOX,) if is_boxed else (), keys)
        yield from found or [_Visit("plain", declared=keys)]

    def _at(self, name: str, path: ir.Keys, keys: ir.Keys | None = None) -> Iterator[_Visit]:
        """What a function does to the value at a path of its object."""
        operations = self._adapter.functions[name].operations
        if not path or any(one[: len(path)] == path != one for one in _sources(operations)):
            yield _Visit("object", name, path, keys)
        for one in operations:
            if isinstance(one, ir.Move) and one.source == path and one.operations:
                yield from self._visits(one.operations, keys)
            elif isinstance(one, ir.Hook) and path in one.sources:
                yield _Visit("hook")

    def _node(self, root: str, path: Steps, visits: frozenset[_Visit], shape: Shape) -> Object:
        kinds = {one.kind: one.name for one in sorted(visits, key=repr)}
        if "hook" in kinds:
            return {"hooked": True}
        inner: dict[Step, set[_Visit]] = defaultdict(set)
        dropped: dict[str, set[_Visit]] = defaultdict(set)
        moved, declared = set[str](), set[str]()
        for visit in visits:
            if visit.kind == "each":
                inner[EACH].update(self._visits((ir.Call(visit.name),)))
            operations = (
                self._adapter.functions[visit.name].operations if visit.kind == "object" else ()
            )
            depth = len(visit.path)
            for source in _sources(operations):
                if source[:depth] == visit.path != source:
                    inner[source[depth]].update(self._at(visit.name, source[: depth + 1]))
            for one in operations:
                if isinstance(one, ir.EachEntry) and not depth:
                    inner[EACH].update(self._visits((ir.Call(one.function),)))
                    declared.update(one.declared)
                elif isinstance(one, ir.Drop) and _hides(one, visit.path, operations):
                    dropped[one.path[-1]].add(visit)
            moved.update(
                source[depth]
                for source, target in _moves(operations)
                # A field that takes its parent's place is that parent, to the client.
                if depth and source[:depth] == visit.path != source and target != visit.path
            )
        names = {
            step: self._named(root, (*path, step), frozenset(inner[step]), child)
            for step in sorted(inner, key=str)
            if inner[step] and (child := shape.allowed_at((step,)))
        }
        objects = [one for one in visits if one.kind in ("object", "plain")]
        hidden = {
            key
            for key, own in dropped.items()
            if any(one.path for one in own)
            or all(one in own for one in objects if one.declared is None or key in one.declared)
        }
        is_told = self._derives or moved
        node = {
            "fields": dict.fromkeys(sorted(declared))
            | {k: v for k, v in names.items() if k is not EACH},
            "each": names.get(EACH),
            "hidden": is_told and sorted(hidden),
            "hidden_at_times": self._derives and sorted(dropped.keys() - hidden),
            "moved": sorted(moved),
            "key": join([kinds["entries_to_map"]])
            if "entries_to_map" in kinds
            else self._key(root, path, shape),
            "sole": "unwrap" in kinds or "flatten" in kinds,
            "ordered": "map_to_entries" in kinds,
        }
        flat = {"flat": kinds["flatten"]} if "flatten" in kinds else {}
        return {key: value for key, value in node.items() if value} | flat

    def _named(self, root: str, path: Steps, visits: frozenset[_Visit], shape: Shape) -> str:
        if (visits, shape) not in self._names:
            self._names[visits, shape] = _name(root, path)
            self._waiting.append((root, path, visits, shape))
        return self._names[visits, shape]

    def _key(self, root: str, path: Steps, shape: Shape) -> str | None:
        """The list's key in the source's terms, whichever version has the note."""
        if "array" not in shape.kinds:
            return None
        if key := shape.annotation(KEY):
            return join([key])
        source = self._adapter.source
        for version in self._keyed:
            there = _followed(route(self._adapters, source, version), root, path)
            other = there and self._shape(version, *there)
            if there and other and (key := other.annotation(KEY)):
                chain = route(self._adapters, version, source)
                back = _followed(chain, there[0], (*there[1], EACH, key))
                is_inside = back and back[1][: len(path) + 1] == (*path, EACH)
                own = back[1][len(path) + 1 :] if back and is_inside else (key,)
                if own and shape.at((EACH, *own)):
                    return join(own)
        return None


def _name(root: str, path: Steps) -> str:
    return f"{root}.{join(path)}" if path else root


def _moves(operations: ir.Operations) -> Iterator[tuple[ir.Keys, ir.Keys | None]]:
    for one in operations:
        if isinstance(one, ir.Move):
            yield one.source, one.target
        elif isinstance(one, ir.Hook):
            yield from ((source, None) for source in one.sources)


def _sources(operations: ir.Operations) -> list[ir.Keys]:
    drops = [one.path for one in operations if isinstance(one, ir.Drop)]
    return [source for source, _ in _moves(operations)] + drops


def _hides(drop: ir.Drop, parent: ir.Keys, operations: ir.Operations) -> bool:
    """Whether a field of this parent goes with all that is in it."""
    rescued = (source[: len(drop.path)] for source, _ in _moves(operations))
    return bool(drop.loses) and drop.path[:-1] == parent and drop.path not in rescued


def _followed(hops: list[Adapter] | None, root: str, path: Steps) -> tuple[str, Steps] | None:
    """Where a value is at the end of a route."""
    for hop in hops or ():
        found = trace(hop, path, root) if root in hop.roots else []
        first = next((one for one in found if one.target is not None), None)
        if first is None or first.target is None:
            return None
        root, path = hop.roots[root].target, first.target
        if first.convert and first.convert.function == "nest":
            path = (*path, EACH, *filter(None, [first.convert.options["key"]]))
    return None if hops is None else (root, path)


def _pruned(nodes: dict[str, Object]) -> dict[str, Object]:
    parents = defaultdict(list)
    for name, node in nodes.items():
        for child in (*node.get("fields", {}).values(), node.get("each")):
            parents[child].append(name)
    waiting = [name for name, node in nodes.items() if node.keys() - {"fields", "each"}]
    kept = set(waiting)
    for name in waiting:  # The list grows.
        waiting += (new := set(parents[name]) - kept)
        kept |= new
    result: dict[str, Object] = {}
    for name, node in nodes.items():
        each = node.pop("each", None)
        # Beside `each`, a field with nothing to say must still be told from the other entries.
        fields = {
            key: child if child in kept else None
            for key, child in node.pop("fields", {}).items()
            if child in kept or each in kept
        }
        links = ({"fields": fields} if fields else {}) | ({"each": each} if each in kept else {})
        result |= {name: links | node} if name in kept else {}
    return result
