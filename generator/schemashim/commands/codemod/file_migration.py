"""What moving to another version means for one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import libcst as cst

from schemashim.commands.codemod.access import respelt
from schemashim.commands.codemod.blind_spots import BlindSpots
from schemashim.commands.codemod.chains import Chain, Edit, Undecidable, chains, new_keys, rewriting
from schemashim.commands.codemod.escapes import Escapes, tested_key
from schemashim.commands.codemod.inference import Inference
from schemashim.commands.codemod.renaming import Renaming
from schemashim.commands.codemod.route import Route
from schemashim.commands.codemod.sources import Remark, SourceFile
from schemashim.commands.codemod.syntax import is_expression
from schemashim.commands.codemod.values import Data, data_in
from schemashim.core.paths import EACH
from schemashim.schema.paths import FieldPath


class FileMigration:
    """The edits that one file needs, and the questions that stand in their way."""

    def __init__(
        self, inference: Inference, route: Route, file: SourceFile, blind_spots: BlindSpots
    ) -> None:
        self._inference = inference
        self._route = route
        self._file = file
        self._escapes = Escapes(inference, route)
        self.edits: dict[cst.CSTNode, Edit] = {}
        self.questions = [Remark(file.position(n), text) for n, text in blind_spots.in_file(file)]
        self.is_concerned = False
        renaming = Renaming(inference, route)
        runs = list(chains(inference, file))
        inner = {access.node for chain in runs for access in chain.accesses[:-1]}
        for chain in runs:
            with self._asking_at(chain.node):
                self._chain(chain)
        for node in file.parents:
            with self._asking_at(node):
                self.edits.update(renaming.edits(node))
                if node not in inner and is_expression(inference.sources, node):
                    self._use(node)
        self.is_concerned |= bool(self.edits)

    @contextmanager
    def _asking_at(self, node: cst.CSTNode) -> Iterator[None]:
        try:
            yield
        except Undecidable as question:
            self.questions.append(Remark(self._file.position(node), str(question)))

    def _chain(self, chain: Chain) -> None:
        route, sources = self._route, self._inference.sources
        if chain.end.version is None and chain.end.contract == route.contract:
            self._require_unchanged(chain.end)
        elif route.concerns(chain.end) and (edit := rewriting(self._inference, route, chain)):
            holder = sources.enclosing(chain.node, cst.FormattedStringExpression)
            if isinstance(holder, cst.FormattedStringExpression) and holder.equal:
                raise Undecidable(
                    "this f-string prints the field's name, which changes; spell the label out"
                )
            self.edits[chain.node] = edit

    def _require_unchanged(self, data: Data) -> None:
        """Where the marker decides the version, no field can be renamed."""
        route = self._route
        if route.source.schema.root.at(data.steps):
            outcome = route.outcome(replace(data, version=route.source.name))
            if outcome.question or outcome.data.steps != data.steps:
                advice = (
                    f"parse it as one version, or read it as version {route.target.name} has it"
                )
                raise Undecidable(
                    f"{FieldPath(data.steps)} changes, and this may have any version; {advice}"
                )

    def _use(self, node: cst.CSTNode) -> None:
        inference, route = self._inference, self._route
        value = inference.carried(inference.value(node))
        for data in filter(route.concerns, data_in(value)):
            self.is_concerned = True
            self._require_element_in_place(data)
        if isinstance(value, Data) and route.concerns(value):
            self._key_test(node, value)
        if route.changes(value) and not self._escapes.is_followed(node):
            label = FieldPath(next(data_in(value)).steps).label
            raise Undecidable(
                f"{label} changes in version {route.target.name}, and here it goes where it "
                "cannot be followed; read its fields here, or annotate what receives it"
            )
        symbol = inference.symbol(node)
        is_maker = symbol and symbol.kind in ("parser", "type") and route.changes(symbol.data)
        if is_maker and not self._escapes.is_symbol_followed(node):
            raise Undecidable("the payloads that this makes cannot be followed; rewrite it by hand")

    def _require_element_in_place(self, data: Data) -> None:
        """Elements are reached by no named access, so that no chain answers for them."""
        outcome = self._route.outcome(data)
        if data.steps[-1:] == (EACH,) and (outcome.question or outcome.data.steps[-1] is not EACH):
            moved = f"{FieldPath(data.steps)} moves inside each element; rewrite it by hand"
            raise Undecidable(outcome.question or moved)

    def _key_test(self, node: cst.CSTNode, owner: Data) -> None:
        if tested := tested_key(self._inference, node):
            string, field = tested
            *parents, last = new_keys(self._route, owner, field)
            if parents:
                raise Undecidable(
                    f"{FieldPath(field.steps)} moves into an object; rewrite this test"
                )
            if last.steps[-1] != field.steps[-1]:
                self.edits[string] = lambda _: respelt(string, str(last.steps[-1]))
