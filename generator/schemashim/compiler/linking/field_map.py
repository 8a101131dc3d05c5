"""The map of the fields that a plan changes, for those who must follow a name through it."""

from collections.abc import Iterator

from schemashim.compiler.linking.model import ObjectPlan, Plan
from schemashim.compiler.linking.pairing import discriminator
from schemashim.runtime.field_map import FieldLink, Fields
from schemashim.runtime.paths import Steps, join
from schemashim.source.names import Namespace


class FieldMapBuilder:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._namespace = Namespace()
        self._names: dict[int, str] = {}
        self._waiting: list[int] = []

    def name(self, index: int) -> str | None:
        """Of the node's entry in the map. It has none unless some field inside it changes."""
        node = self._plan.nodes[index]
        if node.content is not None:
            return self.name(node.content)
        if index not in self._plan.changing or node.conversion:
            return None
        if index not in self._names:
            place = next((inner.where for inner in node.objects), node.where).source
            self._names[index] = self._namespace.claim_numbered(str(place) or "payload")
            self._waiting.append(index)
        return self._names[index]

    def result(self) -> dict[str, Fields]:
        """The entries that were named, and all that they lead to."""
        # The list grows.
        return dict(
            sorted({self._names[index]: self._fields(index) for index in self._waiting}.items())
        )

    def _fields(self, index: int) -> Fields:
        node = self._plan.nodes[index]
        links = [link for inner in node.objects for link in self._links(inner)]
        for member in (node.items, *(inner.values for inner in node.objects)):
            if member is not None and member in self._plan.changing:
                links.append(FieldLink("*", "*", self.name(member)))
        links += [FieldLink("", "") for part in node.parts if part in self._plan.changing]
        return Fields(tuple(dict.fromkeys(links)), tuple(self._branch_names(node.objects)))

    def _links(self, inner: ObjectPlan) -> Iterator[FieldLink]:
        def path(steps: Steps) -> str:
            return join(steps[1:] if inner.where.boxed else steps)

        for link in inner.links:
            if link.moves or link.node in self._plan.changing:
                name = self.name(link.node)
                for source in link.sources:
                    yield from (FieldLink(path(source), path(one), name) for one in link.targets)
        yield from (FieldLink(path(drop.path), None) for drop in inner.drops)
        yield from (FieldLink(None, path(steps)) for steps in inner.added)

    def _branch_names(self, objects: tuple[ObjectPlan, ...]) -> list[str]:
        """A union's tags and definitions."""
        variants = [one for inner in objects if inner.target for one in inner.target.variants]
        variants = [*dict.fromkeys(variants)]
        if len(variants) < 2:
            return []
        names = [at.removeprefix("/$defs/") for one in variants for at in one.definitions]
        if key := discriminator(variants):
            names += [str(tag) for one in variants for tag in one.properties[key].constants or ()]
        return sorted(set(names))
