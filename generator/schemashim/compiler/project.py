"""Finds a project's contracts, and takes each through loading, linking and lowering."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from schemashim.compiler.checks.cases import check_cases
from schemashim.compiler.checks.lifecycle import check_lifecycle
from schemashim.compiler.checks.pruning import check_pruning
from schemashim.compiler.checks.routes import check_routes
from schemashim.compiler.checks.serving import check_serving
from schemashim.compiler.checks.stash import check_stash
from schemashim.compiler.checks.suggestions import refuse
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.lowering.copying import with_chains
from schemashim.compiler.mappings import Outlines, compile_mapping
from schemashim.contract.loading import load_contract
from schemashim.contract.model import Contract
from schemashim.ir.adapters import Adapter
from schemashim.source.files import Files, WorkingTree
from schemashim.source.findings import Findings, Position
from schemashim.source.layout import CONTRACT_FILE, contract_folders, named_folder
from schemashim.source.memo import Memo


@dataclass(frozen=True)
class Compiled:
    """Sound only if nothing is refused."""

    contract: Contract
    plans: list[Plan]
    adapters: list[Adapter]
    outlines: Outlines


def compile_folder(
    files: Files, folder: Path, findings: Findings, memo: Memo | None = None
) -> Compiled | None:
    with deep_schemas_refused(folder, findings):
        contract = load_contract(files, folder, findings)
        return compile_contract(contract, findings, memo) if contract else None
    return None


def compile_contract(contract: Contract, findings: Findings, memo: Memo | None = None) -> Compiled:
    outlines = Outlines(contract, memo or Memo())
    plans, adapters = [], []
    for mapping in contract.mappings:
        compiled = compile_mapping(contract, mapping, outlines, findings)
        plans += compiled.plans
        adapters += compiled.adapters
        for suggestion in compiled.suggestions:
            refuse(suggestion, mapping, findings)
    check_routes(contract, findings)
    check_cases(contract, adapters, findings)
    check_lifecycle(contract, findings)
    check_serving(contract, findings)
    check_stash(contract, findings)
    check_pruning(contract, plans, findings)
    return Compiled(contract, plans, adapters if contract.api else with_chains(adapters), outlines)


@contextmanager
def deep_schemas_refused(folder: Path, findings: Findings) -> Iterator[None]:
    """Each file's depth is limited as it is read, but references can chain further."""
    try:
        yield
    except RecursionError:
        position = Position((folder / CONTRACT_FILE).as_posix())
        message = "a schema's references chain too deep to be followed"
        findings.add(position, "invalid_schema", message, "Flatten the longest chain of $ref.")


def compiled_contracts(specs: Path, name: str | None = None) -> list[Compiled]:
    """Every contract, or the named one. Raises `Refused`."""
    findings = Findings()
    folders = [named_folder(specs, name)] if name else contract_folders(specs)
    found = [compile_folder(WorkingTree(), folder, findings) for folder in folders]
    findings.raise_if_refusing()
    return list(filter(None, found))
