"""Leaves out the types of an API's messages that no generated code names."""

from collections.abc import Iterator
from dataclasses import replace

from schemashim.ir.program import Program
from schemashim.ir.types import Reference, referred
from schemashim.runtime.values import Object


def without_unused_types(program: Program) -> Program:
    """Users import the types that have models. The others only annotate generated functions."""
    table = {Reference(one.version, one.name): one for one in program.types}

    def references(version: str, outline: Object) -> Iterator[Reference]:
        return (program.versions[version].types[name] for name in referred(outline))

    # A message only holds its body and parameters, so a plain object describes it well enough.
    parts = {
        key
        for one in program.types
        for field in one.fields
        for key in references(one.version, field.outline)
    }
    messages = {key for key, one in table.items() if not one.is_parsed and key not in parts}

    def plain(version: str, outline: Object) -> Object:
        is_message = (
            "$ref" in outline and program.versions[version].types[outline["$ref"]] in messages
        )
        return {"type": "object"} if is_message else outline

    waiting = [key for key, one in table.items() if one.is_parsed]
    adapters = []
    for adapter in program.adapters:
        functions = {}
        for name, function in adapter.functions.items():
            source = plain(adapter.source, function.source)
            target = plain(adapter.target, function.target)
            functions[name] = replace(function, source=source, target=target)
            waiting += [*references(adapter.source, source), *references(adapter.target, target)]
        adapters.append(replace(adapter, functions=functions))
    used = set()
    while waiting:
        key = waiting.pop()
        if key in used:
            continue
        used.add(key)
        if base := table[key].base:
            waiting.append(base)
        for field in table[key].fields:
            waiting += references(key.version, field.outline)
    versions = {
        name: replace(one, types={own: key for own, key in one.types.items() if key in used})
        for name, one in program.versions.items()
    }
    types = tuple(one for key, one in table.items() if key in used)
    return replace(program, versions=versions, types=types, adapters=tuple(adapters))
