"""What moving to another version means for one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import libcst as cst

from schemashim.codemod.access import respelt
from schemashim.codemod.analysis import carried, is_expression
from schemashim.codemod.chains import Chain, Edit, Undecidable, chains, new_keys, rewriting
from schemashim.codemod.escapes import Escapes, tested_key
from schemashim.codemod.inference import Inference
from schemashim.codemod.renaming import Renaming
from schemashim.codemod.route import Route
from schemashim.codemod.sources import Remark, SourceFile
from schemashim.codemod.values import NOTHING, Data, Value, data_in
from schemashim.paths import FieldPath
from schemashim.runtime.paths import EACH


class FileMigration:
    """The edits that one file needs, and the questions that stand in their way."""

    def __init__(
        self, inference: Inference, route: Route, file: SourceFile, members: set[str]
    ) -> None:
        self._inference = inference
        self._route = route
        self._file = file
        self._members = members
        self._escapes = Escapes(inference)
        self.edits: dict[cst.CSTNode, Edit] = {}
        self.questions: list[Remark] = []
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
        value = inference.value(node)
        self._require_known_owner(node)
        self._require_no_literal(node)
        self._require_followed_symbol(node)
        for data in filter(route.concerns, data_in(carried(inference, value))):
            self.is_concerned = True
            # Elements are reached by no named access, so that no chain answers for them.
            if data.steps[-1:] == (EACH,) and (question := route.outcome(data).question):
                raise Undecidable(question)
            if data.steps[-1:] == (EACH,) and route.outcome(data).data.steps[-1:] != (EACH,):
                raise Undecidable(
                    f"{FieldPath(data.steps)} moves inside each element; rewrite it by hand"
                )
        if (
            isinstance(value, Data)
            and route.concerns(value)
            and (tested := tested_key(inference, node))
        ):
            string, field = tested
            *parents, last = new_keys(route, value, field)
            if parents:
                raise Undecidable(
                    f"{FieldPath(field.steps)} moves into an object; rewrite this test by hand"
                )
            if last.steps[-1] != field.steps[-1]:
                self.edits[string] = lambda _: respelt(string, str(last.steps[-1]))
        if route.changes(carried(inference, value)) and not self._escapes.is_followed(node):
            label = FieldPath(next(data_in(carried(inference, value))).steps).label
            raise Undecidable(
                f"{label} changes in version {route.target.name}, and here it goes where it "
                "cannot be followed; read its fields here, or annotate what receives it"
            )

    def _require_followed_symbol(self, node: cst.CSTNode) -> None:
        """Whoever is handed a parser or a type makes payloads with it that nobody follows."""
        symbol = self._inference.symbol(node)
        is_maker = symbol and symbol.kind in ("parser", "type") and self._route.changes(symbol.data)
        if is_maker and not self._escapes.is_symbol_followed(node):
            raise Undecidable(
                "the payloads that this makes cannot be followed; rewrite its use by hand"
            )

    def _require_known_owner(self, node: cst.CSTNode) -> None:
        """`order.quote.price` is read from a payload or not, by what `order` is."""
        inference = self._inference
        if not isinstance(node, cst.Attribute) or node.attr.value not in self._members:
            return
        if inference.value(node.value) in (None, NOTHING):
            raise Undecidable(
                f".{node.attr.value} may give a payload that changes; annotate its owner"
            )

    def _require_no_literal(self, node: cst.CSTNode) -> None:
        """A payload that is written out in the code would stay in the old version."""
        inference, parent = self._inference, self._inference.sources.parent(node)
        if not (
            isinstance(node, cst.SimpleString) or (isinstance(node, cst.Dict) and node.elements)
        ):
            return
        receiver: Value = None
        if isinstance(parent, cst.AnnAssign):
            receiver = inference.value(parent.target)
        elif isinstance(parent, cst.Return):
            function = inference.sources.enclosing(parent, cst.FunctionDef)
            receiver = (
                inference.bindings.of_result(function)
                if isinstance(function, cst.FunctionDef)
                else None
            )
        elif isinstance(parent, cst.Arg) and isinstance(
            call := inference.sources.parent(parent), cst.Call
        ):
            symbol, parameter = (
                inference.symbol(call.func),
                inference.bindings.parameter_for(parent),
            )
            is_parsed = symbol is not None and symbol.kind == "parser"
            receiver = (
                symbol.data
                if symbol and is_parsed
                else inference.bindings.of_parameter(parameter)
                if parameter
                else None
            )
        if self._route.changes(receiver):
            raise Undecidable("this payload is written out in the old version; rewrite it by hand")
