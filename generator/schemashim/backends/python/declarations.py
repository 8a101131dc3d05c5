"""The parts of a program that the runtime reads as data, as calls of its classes."""

from collections.abc import Iterable
from dataclasses import MISSING, fields
from typing import Any

from schemashim.backends.python.stubs import Stub
from schemashim.backends.python.syntax import Code, call, literal
from schemashim.backends.python.tables import Rows, table
from schemashim.ir.adapters import Adapter
from schemashim.ir.marking import only_marks
from schemashim.ir.program import Api, Program, Version
from schemashim.runtime.message_names import is_message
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
        only_marks=only_marks(adapter),
        changed=adapter.changed,
    )


def api_adapter_declaration(adapter: Adapter) -> Code:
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
        layout=Code(_layout_name(adapter)) if adapter.layout else None,
        is_up=adapter.is_up,
        module=Code(f'f"{{__spec__.parent}}.adapters.{adapter.name}"'),
        source_types=tuple(adapter.roots),
        changed_types=tuple(
            name for name, root in adapter.roots.items() if root.function or root.target != name
        ),
        type_params={
            name: tuple(one.name for one in function.variables)
            for name, function in entries.items()
            if function.variables
        },
    )


def types_first(names: Iterable[str]) -> list[str]:
    """An API's components and then its messages, so that neither comes between the others."""
    return sorted(names, key=lambda name: (is_message(name), name))


def layout_declarations(adapters: Iterable[Adapter]) -> dict[str, str]:
    """The source of each layout of an API, by the name of its constant."""
    return {_layout_name(one): _layout_source(one.layout) for one in adapters if one.layout}


def _layout_name(adapter: Adapter) -> str:
    return f"_{adapter.name.upper()}_LAYOUT"


def _layout_source(layout: dict[str, Object]) -> str:
    """Each field of a component has a line, so that a new field changes no other line."""
    entries = {name: dict(layout[name]) for name in types_first(layout)}
    for name, entry in entries.items():
        if "fields" in entry and not is_message(name):
            entry["fields"] = Rows(entry["fields"])
    return table(entries)


def api_declaration(program: Program, api: Api) -> Code:
    return call(
        "Api",
        program.name,
        Code("str(__spec__.parent)"),
        Code("ALL"),
        Code("ADAPTERS"),
        header=api.header,
        prefix=api.prefix,
        skip=api.skip,
        default_version=program.default_version,
    )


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
