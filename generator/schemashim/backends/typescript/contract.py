"""The files of one contract."""

from itertools import pairwise

from schemashim.backends.templates import fill
from schemashim.backends.typescript.adapters import AdapterModule
from schemashim.backends.typescript.hooks import HOOKS_FILE
from schemashim.backends.typescript.parsers import Parsers
from schemashim.backends.typescript.schemas import named_numbers, schema_constants
from schemashim.backends.typescript.stubs import Stubs
from schemashim.backends.typescript.syntax import (
    Code,
    call,
    camel_case,
    comment,
    literal,
    options,
    property_name,
    string,
)
from schemashim.backends.typescript.types import Types
from schemashim.ir.program import Program, Version
from schemashim.runtime.validation import NO_FRACTION


def contract_files(
    program: Program, hooks: str | None, hook_names: dict[str, str]
) -> dict[str, str]:
    """By path within the contract's folder. `hooks` is the text of `hooks.ts`."""
    types, numbers = Types(program), named_numbers(program)

    def frame(name: str, **values: object) -> str:
        return fill(
            f"typescript/{name}",
            program=program,
            versions=list(program.versions.values()),
            types=types,
            camel_case=camel_case,
            comment=comment,
            literal=literal,
            property_name=property_name,
            string=string,
            **values,
        )

    declarations = [_declaration(program, one, bool(numbers)) for one in program.versions.values()]
    files = {
        "index.ts": frame("api.ts" if program.api else "index.ts"),
        "routes.ts": frame("routes.ts"),
        "versions.ts": frame("versions.ts", declarations=declarations, numbers=numbers),
        "schemas.ts": frame("schemas.ts", constants=schema_constants(program)),
        "consumers.ts": Stubs(program).module(),
        "vectors.test.mjs": frame("vectors.test.mjs"),
    }
    for earlier, version in pairwise([None, *program.versions.values()]):
        assert version
        files[f"{version.identifier}.ts"] = types.module(version, earlier)
    for adapter in program.adapters:
        files[f"adapters/{adapter.name}.ts"] = AdapterModule(program, adapter, hook_names).text()
    if types.with_digits:
        files["parsers.ts"] = Parsers(program, types).module()
    if program.webmcp:
        files["webmcp.ts"] = frame("webmcp.ts")
    if hook_names:
        files[HOOKS_FILE] = frame(HOOKS_FILE, source=hooks)
    return files


def _declaration(program: Program, version: Version, has_numbers: bool) -> str:
    absent = Code("undefined")
    declared = options(
        contract=program.name,
        name=version.name,
        schema=Code(f"schemas.{version.identifier.upper()}"),
        markers={path: version.markers.get(path, absent) for path in program.version_fields},
        optional_markers=version.optional_markers,
        copies=[
            {"field": one.field, "original": one.original} | options(scope=one.scope)
            for one in version.copies
        ],
        deprecated_fields=[
            {"path": one.path} | options(use=one.use, removed_in=one.removed_in)
            for one in (version.deprecated_fields if program.webmcp and program.envelope else ())
        ],
        deprecated=bool(version.deprecated),
        sunset=version.sunset and version.sunset.isoformat(),
        retired=version.retired,
        has_strict_integers=NO_FRACTION in repr(version.schema),
        named_numbers=has_numbers and Code("namedNumbers"),
    )
    return call("new Version", declared).text
