"""From the specs folder to the text of the whole package."""

import os
from collections.abc import Iterator, KeysView
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from schemashim.backends.python.package import package_files
from schemashim.output.cache import Build, Cache
from schemashim.output.workers import cores, process_pool
from schemashim.output.write import Changes, changes_for, write_changes
from schemashim.source.findings import Finding, Findings, SchemashimError, WrongCall
from schemashim.source.layout import contract_folders, module_name
from schemashim.source.progress import announce
from schemashim.source.settings import Settings


@dataclass(frozen=True)
class Package:
    files: dict[str, str]
    typescript: dict[str, str]
    """The files of the contracts in the TypeScript package, if there is one."""
    warnings: list[Finding]
    fresh_builds: dict[Path, Build]


def render_package(settings: Settings, folders: list[Path] | None = None) -> Package:
    """Raises `Refused`, with the findings of every contract."""
    cache = Cache(settings)
    modules = {
        folder: settings.out / module_name(folder.name)
        for folder in folders or contract_folders(settings.specs)
    }
    known = {folder: build for folder, module in modules.items() if (build := cache.load(module))}
    jobs = {
        folder: (_relative(folder, module), bool(settings.typescript), cache.steps_file(module))
        for folder, module in modules.items()
        if folder not in known
    }
    fresh = dict(zip(jobs, _build_all(jobs), strict=True))
    builds = {modules[folder].name: build for folder, build in (known | fresh).items()}
    findings = Findings(finding for build in builds.values() for finding in build.findings)
    findings.raise_if_refusing()
    contracts = {module: build.files for module, build in builds.items()}
    files = package_files(
        contracts, dict(_other_code(settings, contracts.keys())) if folders else {}
    )
    for module, build in builds.items():
        files |= {f"{module}/{name}": text for name, text in build.files.items()}
    typescript = {name: text for one in builds.values() for name, text in one.typescript.items()}
    return Package(
        files,
        typescript,
        list(findings),
        {modules[folder]: build for folder, build in fresh.items()},
    )


def _other_code(settings: Settings, rendered: KeysView[str]) -> Iterator[tuple[str, str]]:
    """The contracts that are left out share the runtime, so they count as they were written."""
    for module in {module_name(one.name) for one in contract_folders(settings.specs)} - rendered:
        for path in (settings.out / module).rglob("*.py"):
            yield path.as_posix(), path.read_text(encoding="utf-8", errors="replace")


def generate(
    settings: Settings, *, check: bool = False
) -> tuple[dict[Path, Changes], list[Finding]]:
    """Write the packages unless `check`, and return the changes by folder, and the warnings."""
    if not settings.out.resolve().name.isidentifier():
        raise WrongCall(f"{settings.out} cannot be imported as a package. Choose another --out.")
    if settings.specs.resolve().is_relative_to(settings.out.resolve()):
        raise WrongCall(f"The specs lie inside {settings.out}. Choose another --out.")
    if settings.typescript:
        _require_apart(settings.typescript, settings)
    package = render_package(settings)
    changes = {settings.out: changes_for(settings.out, package.files)}
    if settings.typescript:
        from schemashim.backends.typescript.package import package_files as shared_files

        files = shared_files() | package.typescript
        changes[settings.typescript] = changes_for(settings.typescript, files, "--typescript")
    if not check:
        try:
            write_changes(changes)
        except OSError as error:
            folders = " or ".join(map(str, changes))
            reason = f"{folders} cannot be written, and is as it was: {error.strerror}."
            raise SchemashimError(reason) from None
        for module, build in package.fresh_builds.items():
            Cache(settings).store(module, build)
    return changes, package.warnings


def _require_apart(typescript: Path, settings: Settings) -> None:
    for other in (settings.out, settings.specs):
        if any(
            a.is_relative_to(b) for a, b in permutations([typescript.resolve(), other.resolve()])
        ):
            raise WrongCall(f"{typescript} and {other} overlap. Choose another --typescript.")


def _relative(folder: Path, module: Path) -> str:
    return Path(os.path.relpath(folder.resolve(), module.resolve())).as_posix()


def _build_all(jobs: dict[Path, tuple[str, bool, Path]]) -> list[Build]:
    if not jobs:
        return []
    from schemashim.output.build import build_contract  # Slow to import, and often not needed.

    if len(jobs) < 3 or cores() == 1:
        return [build_contract(folder, *options) for folder, options in jobs.items()]
    with process_pool() as pool:
        builds = []
        for build in pool.map(build_contract, jobs, *zip(*jobs.values(), strict=True)):
            builds.append(build)
            announce(f"Built {len(builds)} of {len(jobs)} contracts")
        return builds
