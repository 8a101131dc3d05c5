"""What the planning of one object needs of the planning of the whole."""

from typing import Literal, Protocol

from schemashim.compiler.linking.definitions import Definitions
from schemashim.compiler.linking.faults import Faults
from schemashim.compiler.linking.members import Members
from schemashim.compiler.linking.model import Where
from schemashim.compiler.linking.ownership import PendingLink
from schemashim.compiler.linking.tasks import Task
from schemashim.contract.model import Mapping, Rule
from schemashim.schema.shape import Shape


class Linker(Protocol):
    mapping: Mapping
    up: bool
    faults: Faults
    definitions: Definitions
    used: set[Rule]
    """The rules that have applied somewhere."""
    unfit: Literal["reject", "omit"] | None

    def link(self, source: Shape, target: Shape, tasks: list[Task], where: Where) -> int:
        """The index of the node that takes values of one shape to the other."""

    def link_fields(self, link: PendingLink, source: Members, target: Members, where: Where) -> int:
        """The index of the node for the values of a link."""
