"""The folders of a project's contracts, and the modules that they become."""

from pathlib import Path

from schemashim.source.findings import Finding, Position, Refused, WrongCall, suggest
from schemashim.source.names import identifier

CONTRACT_FILE = "contract.yaml"
_PACKAGE_NAMES = {"ABSENT", "CONTRACTS", "Payload", "Usage", "import_module"}


def module_name(contract_name: str) -> str:
    name = identifier(contract_name, "contract")
    return f"{name}_" if name in _PACKAGE_NAMES else name


def contract_folders(specs: Path) -> list[Path]:
    folders = sorted(path.parent for path in specs.glob(f"*/{CONTRACT_FILE}"))
    faults = [
        Finding(
            Position(path.as_posix()),
            "invalid_spec",
            "this file is not read",
            f"Name it {CONTRACT_FILE}.",
        )
        for path in sorted(specs.glob("*/contract.yml"))
    ]
    modules: dict[str, Path] = {}
    for folder in folders:
        if (other := modules.setdefault(module_name(folder.name).lower(), folder)) != folder:
            message = f"{other.name} and {folder.name} would be one module"
            position = Position((folder / CONTRACT_FILE).as_posix())
            faults.append(Finding(position, "invalid_spec", message, "Rename one of the folders."))
    if faults:
        raise Refused(*faults)
    if not folders:
        raise WrongCall(
            f"There is no {specs}/NAME/{CONTRACT_FILE}. Run this in the project's top folder, "
            "or start a project with `schemashim init`."
        )
    return folders


def named_folder(specs: Path, name: str) -> Path:
    folders = {folder.name: folder for folder in contract_folders(specs)}
    if name not in folders:
        raise WrongCall(f"There is no contract {name} under {specs}. {suggest(name, folders)}")
    return folders[name]
