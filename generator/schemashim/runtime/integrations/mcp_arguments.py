"""Takes a tool's arguments from the caller's version to the function's."""

from collections.abc import Collection, Mapping
from typing import Any, TypeAlias, TypedDict

from ..decoding import with_floats
from ..errors import ContractError
from ..paths import Place, join, split
from ..renamings import Renaming, Renamings, TypeRenamings
from ..serving.producer import Producer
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
        self, sent: Object, version: str, to: str, taken: Collection[str], params: Mapping[str, Any]
    ) -> Object:
        """The arguments for a function that takes these names. An error has the caller's names."""
        reached = version
        try:
            data = self.contract.version(version).check(sent)
            for hop in self.contract.route(version, to):
                data = self.contract.convert(data, hop.source, hop.target, params)
                reached = hop.target
            markers = {split(path)[0] for path in self.contract.version_fields}
            # The SDK would pass over any other argument without a word.
            for name in data:
                if name not in taken and name not in markers:
                    raise InvalidInput("the tool takes no such argument", join([name]))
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


def _renamings(adapter: AdapterMoves) -> Renamings:
    links: dict[str, list[Renaming]] = {str(adapter["root"]): []}
    for number, source, target, inner in adapter["moves"]:
        ends = ("*", "*") if source is None else (join(source), join(target))
        entry = None if inner is None else str(inner)
        links.setdefault(str(number), []).append(Renaming(*ends, entry))
        if entry:
            links.setdefault(entry, [])
    return Renamings({name: TypeRenamings(tuple(own)) for name, own in links.items()})
