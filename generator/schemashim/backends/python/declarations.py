"""The parts of a program that the runtime reads as data, as calls of its classes."""

from dataclasses import MISSING, fields
from typing import Any

from schemashim.backends.python.stubs import Stub
from schemashim.backends.python.syntax import Code, call, literal
from schemashim.ir.adapters import Adapter, walk
from schemashim.ir.operations import Move
from schemashim.ir.program import Api, Program, Version
from schemashim.runtime.paths import join
from schemashim.runtime.values import Object
from schemashim.testing.cases import Case


def record(one: Any, **spelt: Code) -> Code:
    """A record as a call of its class. Options that have their defaults are left out."""
    arguments = []
    for field in fields(one):
        value = spelt.get(field.name, getattr(one, field.name))
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if default is MISSING or value != default:
            name = "" if default is MISSING else f"{field.name}="
            arguments.append(name + literal(value, lambda inner: record(inner).text))
    return Code(f"{type(one).__name__}({', '.join(arguments)})")


def version_declaration(program: Program, version: Version) -> Code:
    markers = {path: version.markers.get(path, Code("ABSENT")) for path in program.version_fields}
    facts = {
        name: call("Fact", fact.path, digits=fact.digits, type=fact.type)
        for name, fact in version.facts.items()
    }
    return call(
        "_version",
        version.name,
        version.identifier,
        markers=markers,
        optional_markers=version.optional_markers,
        facts=facts,
        copies=tuple(map(record, version.copies)),
        deprecated_fields=tuple(map(record, version.deprecated_fields)),
        deprecated=version.deprecated,
        sunset=version.sunset,
        retired=version.retired,
    )


def adapter_declaration(adapter: Adapter, entry: str | None) -> Code:
    return call(
        "Adapter",
        adapter.source,
        adapter.target,
        *([Code(f"{adapter.name}.{entry}")] if entry else []),
        params=tuple(adapter.params),
        layout=adapter.layout,
        in_place_after=adapter.in_place_after,
        changed=adapter.changed,
    )


def api_adapter_declaration(adapter: Adapter) -> Code:
    operations = (
        one for function in adapter.functions.values() for one in walk(function.operations)
    )
    moves = (
        (join(one.source), join(one.target))
        for one in operations
        if isinstance(one, Move) and one.source != one.target
    )
    entries = {
        name: adapter.functions[root.function]
        for name, root in adapter.roots.items()
        if root.function
    }
    return call(
        "ApiAdapter",
        adapter.source,
        adapter.target,
        params=tuple(adapter.params),
        layout=adapter.layout,
        is_up=adapter.is_up,
        module=Code(f'f"{{__spec__.parent}}.adapters.{adapter.name}"'),
        unchanged=tuple(
            name
            for name, root in adapter.roots.items()
            if name not in entries and root.target == name
        ),
        moves=tuple(dict.fromkeys(moves)),
        type_params={
            name: tuple(one.name for one in function.variables)
            for name, function in entries.items()
            if function.variables
        },
    )


def api_declaration(program: Program, api: Api) -> Code:
    bases = {name: one.base_paths for name, one in program.versions.items()}
    return call(
        "Api",
        program.name,
        Code("str(__spec__.parent)"),
        Code("ALL"),
        Code("ADAPTERS"),
        header=api.header,
        prefix=api.prefix,
        skip=api.skip,
        base_paths={name: own for name, own in bases.items() if own != ("",)},
        default_version=program.default_version,
    )


def messages(version: Version) -> Object:
    """The arguments of each `Message`."""
    return {
        name: {key: value for key, value in vars(message).items() if value}
        for name, message in version.messages.items()
    }


def consumer_declaration(stub: Stub) -> Code:
    consumer = stub.consumer
    return call(
        "Consumer",
        consumer.name,
        consumer.reads,
        {fact: one.attribute for fact, one in stub.facts.items()},
        reader=record(consumer.command) if consumer.command else Code(f"consumers.{stub.function}"),
        type=consumer.type,
    )


def case_declaration(case: Case) -> Code:
    """With a line for each output."""
    outputs = "".join(f"        {record(output).text},\n" for output in case.outputs)
    return record(case, outputs=Code(f"(\n{outputs}    )"))
