"""Takes a tool's arguments from the caller's version to the function's."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias, TypedDict

from ..decoding import with_floats
from ..errors import ContractError
from ..paths import Place, join, split
from ..renamings import Renaming, Renamings, TypeRenamings
from ..serving.producer import Producer
from ..validation import resolve
from ..values import Object

Move: TypeAlias = list[Any]
"""A value's number, a field's keys in the source and in the target, and the field's own number.

Where the keys are None, it is about each element or entry.
"""


class AdapterMoves(TypedDict):
    source: str
    target: str
    root: int
    moves: list[Move]


class InvalidInput(ContractError):
    """The function does not take these arguments."""

    code = "invalid_input"


class Arguments:
    """A contract of a tool's arguments."""

    def __init__(self, producer: Producer, table: list[AdapterMoves]) -> None:
        self.producer = producer
        self.contract = producer.contract
        self._renamings = {
            (one["source"], one["target"]): (str(one["root"]), _renamings(one)) for one in table
        }

    def adapted(
        self, sent: Object, version: str, to: str, taken: Object, params: Mapping[str, Any]
    ) -> Object:
        """The arguments for a function that takes this schema. An error has the caller's names."""
        reached = version
        try:
            data = self.contract.version(version).check(sent)
            for hop in self.contract.route(version, to):
                data = self.contract.convert(data, hop.source, hop.target, params)
                reached = hop.target
            markers = [*map(split, self.contract.version_fields)]
            for ignored in _ignored(taken, [taken], data, ()):
                if not any(marker[: len(ignored)] == ignored for marker in markers):
                    raise InvalidInput("the tool takes no such argument", join(ignored))
        except ContractError as error:
            steps = split(error.path) if error.path else ()
            place = tuple(step if isinstance(step, str) else step.value for step in steps)
            error.path = self.callers_path(place, version, reached)
            raise
        adapted: Object = with_floats(data, keep_integers=True)
        return adapted

    def callers_path(self, place: Place, version: str, reached: str) -> str:
        """Name a place in the arguments of version `reached` as a caller of `version` does."""
        for hop in reversed(self.contract.route(version, reached)):
            if found := self._renamings.get((hop.source, hop.target)):
                root, renamings = found
                place = renamings.renamed(root, place, back=True)
        return join(place)


def _ignored(root: Object, nodes: list[Any], value: Any, place: Place) -> Iterator[Place]:
    """The keys that pydantic would pass over without a word, by the schema that it has written."""
    branches = [branch for node in nodes for branch in _branches(root, node)]
    if any("type" not in branch for branch in branches):
        return
    if isinstance(value, list):
        arrays = [branch for branch in branches if branch["type"] == "array"]
        for index, element in enumerate(value):
            inner = [_element(array, index) for array in arrays]
            yield from _ignored(root, inner, element, (*place, index))
    objects = [branch for branch in branches if branch["type"] == "object"]
    if isinstance(value, dict) and objects:
        for key, member in value.items():
            inner = [node for one in objects if (node := _member(one, key)) is not False]
            yield from _ignored(root, inner, member, (*place, key)) if inner else [(*place, key)]


def _branches(root: Object, node: Any) -> list[Object]:
    if not isinstance(node, dict):
        return [{}]
    if "$ref" in node:
        return _branches(root, resolve(root, node["$ref"]))
    union = node.get("anyOf") or node.get("oneOf")
    return [one for branch in union for one in _branches(root, branch)] if union else [node]


def _element(array: Object, index: int) -> Any:
    first = array.get("prefixItems", ())
    return first[index] if index < len(first) else array.get("items", True)


def _member(node: Object, key: str) -> Any:
    """The schema of a key's value. False if the object has no place for the key."""
    if "properties" not in node:
        return node.get("additionalProperties", True)
    return node["properties"].get(key, node.get("additionalProperties", False))


def _renamings(adapter: AdapterMoves) -> Renamings:
    links: dict[str, list[Renaming]] = {str(adapter["root"]): []}
    for number, source, target, inner in adapter["moves"]:
        ends = ("*", "*") if source is None else (join(source), join(target))
        entry = None if inner is None else str(inner)
        links.setdefault(str(number), []).append(Renaming(*ends, entry))
        if entry:
            links.setdefault(entry, [])
    return Renamings({name: TypeRenamings(tuple(own)) for name, own in links.items()})
