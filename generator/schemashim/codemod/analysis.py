"""Parses the files that use the generated package, and then the files that use those."""

from collections.abc import Collection, Iterator
from pathlib import Path

import libcst as cst

from schemashim.codemod.inference import Inference
from schemashim.codemod.sources import SourceFile, Sources
from schemashim.codemod.symbols import Symbols
from schemashim.codemod.values import Function, Imported, Value, data_in
from schemashim.project import Planned


def analyse(
    paths: list[Path], generated: Path, planned: list[Planned], changing: Collection[str] = ()
) -> Inference:
    """`changing` has the names of fields that are worth a look even at an unknown object."""
    symbols = Symbols(generated.resolve().name, planned)
    sources = Sources(paths, generated)
    sources.parse_mentioning(
        [symbols.package], [one.contract.module for one in planned], ["import"]
    )
    while True:
        inference = Inference(sources, symbols)
        searches = [_searches(inference, file, [*changing]) for file in list(sources.files)]
        if not [
            found
            for search in searches
            for words in search
            if (found := sources.parse_mentioning(*words))
        ]:
            return inference


def is_expression(sources: Sources, node: cst.CSTNode) -> bool:
    """Not a name that only labels something, such as an attribute, a keyword or a definition."""
    parent = sources.parent(node)
    labels = (getattr(parent, slot, None) for slot in ("attr", "keyword", "name"))
    if not isinstance(node, cst.BaseExpression) or any(node is label for label in labels):
        return False
    return not isinstance(
        sources.enclosing(node, cst.Import, cst.ImportFrom, cst.BaseStatement),
        cst.Import | cst.ImportFrom,
    )


def carried(inference: Inference, value: Value) -> Value:
    """A function carries what it returns."""
    return inference.bindings.of_result(value.node) if isinstance(value, Function) else value


def members_with_data(inference: Inference, file: SourceFile) -> Iterator[tuple[str, Value]]:
    """The attributes and methods of the file's classes that give payloads."""
    sources = inference.sources
    for node in file.parents:
        value: Value = None
        if isinstance(node, cst.Attribute) and inference.bindings.is_target(node):
            name, value = node.attr.value, inference.value(node)
        elif isinstance(node, cst.FunctionDef | cst.AnnAssign):
            owner = sources.enclosing(node, cst.ClassDef, cst.FunctionDef)
            label = node.name if isinstance(node, cst.FunctionDef) else node.target
            if isinstance(owner, cst.ClassDef) and isinstance(label, cst.Name):
                name, value = (
                    label.value,
                    inference.bindings.of_member(owner, label.value, is_bound=True),
                )
        if any(data_in(carried(inference, value))):
            yield name, carried(inference, value)


def _searches(inference: Inference, file: SourceFile, changing: list[str]) -> list[list[list[str]]]:
    """The words that another file must have, if it is to get a payload from this one."""
    scope = file.scopes.get(file.module)
    exported = []
    for name in {assignment.name for assignment in scope.assignments} if scope else ():
        value = inference.bindings.of_name(name, file.module.body[0])
        parameters = value.node.params.params if isinstance(value, Function) else ()
        values = [
            carried(inference, value),
            *(inference.bindings.of_parameter(p.name) for p in parameters),
        ]
        is_generated = isinstance(value, Imported) and inference.symbols.contract_of(value.name)
        if is_generated or any(data for one in values for data in data_in(one)):
            exported.append(name)
    module = file.dotted_name.rpartition(".")[2]
    imports = [f"{module} import", f"import {module}", f"{module}.", f", {module}", f" {module},"]
    members = [f".{name}" for name, _ in members_with_data(inference, file)]
    return [[imports, exported], [members, imports + changing]]
