"""Puts a compiled contract together as one program, for a back end to print."""

from dataclasses import replace

from schemashim.compiler.cases import lower_case, lower_consumer
from schemashim.compiler.changelog import changelog_of
from schemashim.compiler.expectations import changed_paths, tests_of
from schemashim.compiler.layouts import layout_of
from schemashim.compiler.lowering.traffic import lower_traffic
from schemashim.compiler.project import Compiled
from schemashim.compiler.tables import tables_of
from schemashim.compiler.types import TypeTable
from schemashim.compiler.versions import lower_version
from schemashim.ir.program import Api, Program
from schemashim.source.memo import Memo
from schemashim.source.progress import announce


def program_of(compiled: Compiled, memo: Memo) -> Program:
    """The contract must have no refusal."""
    contract, outlines, adapters = compiled.contract, compiled.outlines, compiled.adapters
    announce(f"{contract.name}: working out the tests")
    table = TypeTable(list(contract.versions.values()), outlines)
    versions = {
        name: lower_version(contract, version, outlines[name], table.names[name])
        for name, version in contract.versions.items()
    }
    if "http" in contract.integrations:
        adapters = [replace(one, changed=changed_paths(contract, one)) for one in adapters]
    adapters = [replace(one, layout=layout_of(contract, adapters, one)) for one in adapters]
    return Program(
        contract.name,
        versions,
        table.types,
        tuple(adapters),
        tuple(lower_consumer(one, versions[one.reads.name]) for one in contract.consumers),
        tuple(lower_case(contract, case) for case in contract.cases),
        tests_of(contract, compiled.plans, adapters),
        changelog_of(contract, compiled.plans),
        version_fields=tuple(map(str, contract.version_fields)),
        hooks=contract.hooks,
        envelope=contract.envelope,
        default_version=contract.default_version,
        integrations=tuple(name for name in contract.integrations if name != "webmcp"),
        webmcp="webmcp" in contract.integrations,
        api=_api(compiled, memo),
        role=contract.role,
        stash=str(contract.stash) if contract.stash else None,
    )


def _api(compiled: Compiled, memo: Memo) -> Api | None:
    contract, api = compiled.contract, compiled.contract.api
    if api is None:
        return None
    traffic = tuple(lower_traffic(plan, compiled.outlines, api.skip) for plan in compiled.plans)
    return Api(api.header, api.prefix, tuple(api.skip), tables_of(contract, memo), traffic)
