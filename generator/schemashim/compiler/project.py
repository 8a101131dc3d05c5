"""Finds a project's contracts, and takes each through loading and checking."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from schemashim.compiler.checks import check_contract
from schemashim.compiler.linking.model import Plan
from schemashim.contract.loading import load_contract
from schemashim.contract.model import Contract
from schemashim.source.files import Files, WorkingTree
from schemashim.source.findings import Findings, Position
from schemashim.source.layout import CONTRACT_FILE, contract_folders, named_folder


@dataclass(frozen=True)
class Planned:
    contract: Contract
    plans: list[Plan]


def plan_contract(files: Files, folder: Path, findings: Findings) -> Planned | None:
    """Sound only if nothing is refused."""
    with deep_schemas_refused(folder, findings):
        contract = load_contract(files, folder, findings)
        return Planned(contract, check_contract(contract, findings)) if contract else None
    return None


@contextmanager
def deep_schemas_refused(folder: Path, findings: Findings) -> Iterator[None]:
    """Each file's depth is limited as it is read, but references can chain further."""
    try:
        yield
    except RecursionError:
        position = Position((folder / CONTRACT_FILE).as_posix())
        message = "a schema's references chain too deep to be followed"
        findings.add(position, "invalid_schema", message, "Flatten the longest chain of $ref.")


def planned_contracts(specs: Path, name: str | None = None) -> list[Planned]:
    """Every contract, or the named one. Raises `Refused`."""
    findings = Findings()
    folders = [named_folder(specs, name)] if name else contract_folders(specs)
    found = [plan_contract(WorkingTree(), folder, findings) for folder in folders]
    findings.raise_if_refusing()
    return list(filter(None, found))
