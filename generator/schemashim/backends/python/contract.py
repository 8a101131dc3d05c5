"""The files of one contract."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from schemashim.backends.notes import migration_notes
from schemashim.backends.python import declarations
from schemashim.backends.python.adapters import AdapterModule
from schemashim.backends.python.formatting import formatted
from schemashim.backends.python.frames import frame
from schemashim.backends.python.schemas import stored_documents
from schemashim.backends.python.snapshots import snapshot_files
from schemashim.backends.python.stubs import Stub, stubs_of
from schemashim.backends.python.suite import suite_files
from schemashim.backends.python.tables import Record, table
from schemashim.backends.python.traffic import traffic_module
from schemashim.backends.python.type_modules import TypeModules
from schemashim.backends.templates import fill
from schemashim.ir.program import Program
from schemashim.runtime.values import Object
from schemashim.source.memo import Memo
from schemashim.source.progress import announce


def contract_files(program: Program, specs_folder: str, memo: Memo) -> dict[str, str]:
    """The text of each file by its path. `specs_folder` leads from the package to the specs."""
    announce(f"{program.name}: writing Python")
    stubs = stubs_of(program)
    modules = {adapter.name: AdapterModule(program, adapter) for adapter in program.adapters}
    files = _interface_files(program, modules, stubs) | suite_files(program, stubs, specs_folder)
    files |= snapshot_files(program)
    for name, module in modules.items():
        files["adapters/__init__.py"] = frame(program, "empty.py")
        files[f"adapters/{name}.py"] = module.text()
    for traffic in program.api.traffic if program.api else ():
        files["traffic/__init__.py"] = frame(program, "empty.py")
        files[f"traffic/{traffic.adapter.name}.py"] = traffic_module(program, traffic)
    types = TypeModules(program, memo)
    for earlier, version in pairwise([None, *program.versions.values()]):
        assert version
        own = {"__init__.py": frame(program, "empty.py")} | types.files(version, earlier)
        files |= {f"{version.identifier}/{name}": text for name, text in own.items()}
    with ThreadPoolExecutor(1) as pool:  # ruff runs on another core meanwhile.
        formatting = pool.submit(formatted, files)
        unformatted = _data_files(program, memo) | {"README.md": migration_notes(program)}
    files = formatting.result() | unformatted
    if program.hooks is not None:
        from schemashim.backends.python.hooks import hooks_module  # libcst is slow to import.

        files["hooks.py"] = frame(program, "hooks.py", source=hooks_module(program.hooks))
    return files


def _interface_files(
    program: Program, modules: dict[str, AdapterModule], stubs: list[Stub]
) -> dict[str, str]:
    versions = [declarations.version_declaration(program, one) for one in program.versions.values()]
    files = {
        "versions.py": frame(program, "versions.py", declarations=versions),
        "consumers.py": frame(program, "consumers.py", stubs=stubs),
    }
    if program.api:
        adapters = [*map(declarations.api_adapter_declaration, program.adapters)]
        files["__init__.py"] = fill("api/__init__.py", program=program)
        api = declarations.api_declaration(program, program.api)
        layouts = declarations.layout_declarations(program.adapters)
        files["routes.py"] = fill(
            "api/routes.py", program=program, layouts=layouts, adapters=adapters, api=api
        )
        params = {name: one for adapter in program.adapters for name, one in adapter.params.items()}
        files["test_operations.py"] = fill("api/test_operations.py", program=program, params=params)
    else:
        adapters = [
            declarations.adapter_declaration(one, modules[one.name].entry)
            for one in program.adapters
        ]
        files["__init__.py"] = frame(program, "__init__.py")
        files["routes.py"] = frame(program, "routes.py", adapters=adapters)
    names = ["serving", *program.integrations]
    if program.api or "http" in program.integrations:
        names += ["http", "wsgi"]
    return files | {f"{name}.py": frame(program, f"{name}.py") for name in names if program.serves}


def _data_files(program: Program, memo: Memo) -> dict[str, str]:
    """The modules that hold only data. `table` lays them out, so ruff does not."""
    schemas: dict[str, tuple[str | None, Object]] = {}
    documents: dict[str, tuple[str | None, Object]] = {}
    tables: dict[str, tuple[str | None, Object]] = {}
    for earlier, version in pairwise([None, *program.versions.values()]):
        assert version
        key, base = version.identifier, earlier.identifier if earlier else None
        schemas[key] = base, version.schema
        schemas |= {
            f"{key} {name}": (key, schema) for name, schema in version.reader_schemas.items()
        }
        if version.openapi:
            documents[key] = base, version.openapi
        if program.api:
            tables[key] = base, program.api.tables[version.name]
    stored = {"schemas.py": schemas, "documents.py": documents, "operations.py": tables}
    files = {
        name: frame(program, "documents.py", documents=stored_documents(one, memo))
        for name, one in stored.items()
        if one
    }
    changelog = [one | {"changes": [*map(Record, one["changes"])]} for one in program.changelog]
    return files | {"changelog.py": frame(program, "changelog.py", changelog=table(changelog))}
