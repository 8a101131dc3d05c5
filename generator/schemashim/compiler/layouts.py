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
from dataclasses import dataclass, replace

from schemashim.contract.model import Contract
from schemashim.ir.adapters import Adapter, route
from schemashim.ir.field_map import BOX, ObjectMap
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
    number: int | None = None
    """In the map of the fields: that of the object, or of the elements."""
    branch: int = 0
    path: Steps = ()
    """Where the value lies in the object."""
    key: str = ""
    """The converter's."""


def layout_of(contract: Contract, adapters: list[Adapter], adapter: Adapter) -> dict[str, Object]:
    back = route(adapters, adapter.target, adapter.source)
    return _Layout(contract, adapters, adapter, back).nodes() if back else {}


class _Layout:
    def __init__(
        self, contract: Contract, adapters: list[Adapter], adapter: Adapter, back: list[Adapter]
    ) -> None:
        self._contract, self._adapters, self._adapter = contract, adapters, adapter
        # A constant default is the same before and after an edit, and so needs no mention.
        objects = (
            one for hop in back for value in hop.fields.values.values() for one in value.objects
        )
        filled = [field for inner in objects for field in inner.filled]
        self._derives = any(field.is_derived for field in filled)
        # But it is missing from a parent that the client of a further version has emptied.
        self._fills_parents = len(contract.versions) > 2 and any(
            not field.is_marker for field in filled
        )
        self._values = adapter.fields.values
        self._keyed = [
            name
            for name, version in contract.versions.items()
            if any(note.key for note in version.notes.values())
        ]
        self._names: dict[object, str] = {}
        self._waiting: list[tuple[str, Steps, frozenset[_Visit], Shape]] = []

    def nodes(self) -> dict[str, Object]:
        for name, number in self._adapter.fields.roots.items():
            if shape := self._shape(self._adapter.source, name, ()):
                visits = frozenset(self._visits(number))
                self._names.setdefault(_likeness(visits, shape), name)
                self._waiting.append((name, (), visits, shape))
        return _pruned({_name(*one[:2]): self._node(*one) for one in self._waiting})  # It grows.

    def _shape(self, version: str, root: str, path: Steps) -> Shape | None:
        return self._contract.versions[version].schema.root.at((root, *path) if root else path)

    def _visits(self, number: int | None) -> list[_Visit]:
        if number is None:
            return [_Visit("plain")]
        value, found = self._values[number], []
        if converter := value.converter:
            kind = "hook" if converter.is_hook else converter.function
            found.append(_Visit(kind, key=converter.key or ""))
        if value.elements:
            found.append(_Visit("each", value.elements.number))
        for member in value.branches:
            found += self._visits(member.number)
        for branch, inner in enumerate(value.objects):
            if not inner.is_lacking:
                found += self._at(
                    _Visit("object", number, branch), (BOX,) if inner.is_boxed else ()
                )
        return found or [_Visit("plain")]

    def _object(self, visit: _Visit) -> ObjectMap:
        assert visit.number is not None
        return self._values[visit.number].objects[visit.branch]

    def _at(self, visit: _Visit, path: Steps) -> Iterator[_Visit]:
        """What becomes of the value at a path of the visit's object."""
        inner = self._object(visit)
        if not path or any(one[: len(path)] == path != one for one in _sources(inner)):
            yield replace(visit, path=path)
        for field in inner.fields:
            if path in field.sources and field.value.number is not None:
                yield from self._visits(field.value.number)

    def _node(self, root: str, path: Steps, visits: frozenset[_Visit], shape: Shape) -> Object:
        kinds = {one.kind: one.key for one in sorted(visits, key=repr)}
        if "hook" in kinds:
            return {"hooked": True}
        inner: dict[Step, set[_Visit]] = defaultdict(set)
        dropped: dict[str, set[_Visit]] = defaultdict(set)
        moved, declared = set[str](), set[str]()
        for visit in (one for one in visits if one.kind == "each"):
            inner[EACH].update(self._visits(visit.number))
        for visit in (one for one in visits if one.kind == "object"):
            own, depth = self._object(visit), len(visit.path)
            for source in _sources(own):
                if source[:depth] == visit.path != source:
                    inner[source[depth]].update(self._at(visit, source[: depth + 1]))
            if own.entries and not depth:
                inner[EACH].update(self._visits(own.entries.number))
                declared.update(own.keys)
            for key in _hidden(own, visit.path):
                dropped[key].add(visit)
            moved.update(_leaving(own, visit.path))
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
            or all(one in own for one in objects if self._may_declare(one, key))
        }
        is_told = self._derives or self._fills_parents or moved
        node = {
            "fields": dict.fromkeys(sorted(declared))
            | {k: v for k, v in names.items() if k is not EACH},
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
        each = {"each": names.get(EACH)}  # The root's name is empty, and its elements may be roots.
        return {key: value for key, value in node.items() if value} | flat | each

    def _may_declare(self, visit: _Visit, key: str) -> bool:
        return visit.kind == "plain" or bool(visit.path) or key in self._object(visit).keys

    def _named(self, root: str, path: Steps, visits: frozenset[_Visit], shape: Shape) -> str:
        likeness = _likeness(visits, shape)
        if likeness not in self._names:
            self._names[likeness] = _name(root, path)
            self._waiting.append((root, path, visits, shape))
        return self._names[likeness]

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


def _likeness(visits: frozenset[_Visit], shape: Shape) -> object:
    """Equal for the places that share a node, such as all uses of one component."""
    return visits, shape.variants, shape.annotation(KEY)


def _name(root: str, path: Steps) -> str:
    return f"{root}.{join(path)}" if path else root


def _sources(inner: ObjectMap) -> list[Steps]:
    dropped = [one.path for one in inner.removed if one.reason == "rule"]
    return [path for field in inner.fields for path in field.sources] + dropped


def _hidden(inner: ObjectMap, parent: Steps) -> Iterator[str]:
    """The fields of this parent that are dropped with all that is in them."""
    sources = [path for field in inner.fields for path in field.sources]
    for one in inner.removed:
        is_rescued = any(path[: len(one.path)] == one.path for path in sources)
        if one.reason == "rule" and one.path[:-1] == parent and not is_rescued:
            yield str(one.path[-1])


def _leaving(inner: ObjectMap, parent: Steps) -> Iterator[str]:
    """The fields that leave a parent. One that takes its place is that parent, to the client."""
    for field in inner.fields if parent else ():
        for source in field.sources:
            if source[: len(parent)] == parent != source and field.targets != (parent,):
                yield str(source[len(parent)])


def _followed(hops: list[Adapter] | None, root: str, path: Steps) -> tuple[str, Steps] | None:
    """Where a value is at the end of a route."""
    for hop in hops or ():
        found = trace(hop, path, root) if root in hop.roots else []
        first = next((one for one in found if one.target is not None), None)
        if first is None or first.target is None:
            return None
        root, path = hop.roots[root].target, first.target
        if first.convert and first.convert.function == "nest":
            path = (*path, EACH, *filter(None, [first.convert.key]))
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
    return dict(sorted(result.items()))
