"""Parses the files that use the generated package, and then the files that use those."""

from collections.abc import Collection, Iterator
from pathlib import Path

import libcst as cst

from schemashim.commands.codemod.inference import Inference
from schemashim.commands.codemod.sources import SourceFile, Sources
from schemashim.commands.codemod.symbols import Symbols
from schemashim.commands.codemod.syntax import positional
from schemashim.commands.codemod.values import Class, Function, Imported, Instance, Value, data_in
from schemashim.compiler.project import Planned

Search = list[list[str]]
"""A file is found if it has a word of each list."""

EVERYDAY_METHODS = {*dir(dict), *dir(list), *dir(str), "read", "load", "loads", "json", "run"}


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
        inference, count = Inference(sources, symbols), len(sources.contents)
        searches = [
            one for file in sources.files for one in _searches(inference, file, [*changing])
        ]
        for search in dict.fromkeys(tuple(map(tuple, one)) for one in searches):
            sources.parse_mentioning(*search)
        if len(sources.contents) == count:
            return inference


def members_with_data(inference: Inference, file: SourceFile) -> Iterator[tuple[str, Value]]:
    """The attributes and methods of the file's classes that give payloads."""
    for owner in (node for node in file.parents if isinstance(node, cst.ClassDef)):
        members = inference.classes.members(owner).items()
        yield from (
            (name, value) for name, value in members if any(data_in(inference.carried(value)))
        )


def exported(inference: Inference, file: SourceFile) -> list[str]:
    """The names by which another file can get a payload from this one, or give it one."""
    scope = file.scopes.get(file.module)
    names = sorted({assignment.name for assignment in scope.assignments}) if scope else []
    return [
        name
        for name in names
        if _handles_data(inference, inference.names.value(name, file.module.body[0]))
    ]


def _handles_data(inference: Inference, value: Value) -> bool:
    if isinstance(value, Imported):
        return inference.symbols.contract_of(value.name) is not None
    values = [inference.carried(value)]
    if isinstance(value, Function):
        values += [inference.functions.parameter(one.name) for one in positional(value.node)]
    if isinstance(owner := values[0], Class | Instance):
        values += map(inference.carried, inference.classes.members(owner.node).values())
    return any(data for one in values for data in data_in(one))


def _searches(inference: Inference, file: SourceFile, changing: list[str]) -> Iterator[Search]:
    module = file.dotted_name.rpartition(".")[2]
    imports = [f"{module} import", f"import {module}", f"{module}.", f", {module}", f" {module},"]
    if names := exported(inference, file):
        yield [imports, [*names, "import *"]]
    for name, value in members_with_data(inference, file):
        is_telling = isinstance(value, Function) and name not in EVERYDAY_METHODS
        yield [[f".{name}("]] if is_telling else [[f".{name}"], imports + changing]
    for call in (node for node in file.parents if isinstance(node, cst.Call)):
        callee = inference.value(call.func)
        is_given_data = any(
            data for one in call.args for data in data_in(inference.value(one.value))
        )
        if isinstance(callee, Imported) and is_given_data and not inference.builtin(call.func):
            yield [[f"{word} {callee.name.rpartition('.')[2]}" for word in ("def", "class")]]
