"""The files of one contract."""

from itertools import pairwise

from schemashim.changelog import changelog_of
from schemashim.contract import Contract
from schemashim.plan.model import Plan
from schemashim.plan.risks import assess
from schemashim.plan.steps import is_lossy
from schemashim.render.adapters import adapter_module
from schemashim.render.cases import case_declaration, change_declarations, consumer_declaration
from schemashim.render.expectations import controls, param_schemas, promise
from schemashim.render.formatting import formatted
from schemashim.render.guards import guard_tests
from schemashim.render.models import model_modules
from schemashim.render.notes import migration_notes
from schemashim.render.python import Code, call
from schemashim.render.stubs import reader_schemas, stubs_of
from schemashim.render.templates import fill
from schemashim.render.versions import version_declaration
from schemashim.runtime.values import ABSENT


def contract_files(contract: Contract, plans: list[Plan], specs_folder: str) -> dict[str, str]:
    """By path within the contract's package. `specs_folder` is its contract's, relative to it."""
    assessed = [(plan, assess(plan)) for plan in plans]
    versions = list(contract.versions.values())
    serves = contract.envelope or bool(contract.integrations)
    stubs = stubs_of(contract)

    def frame(template: str, **values: object) -> str:
        return fill(
            f"contract/{template}", contract=contract, versions=versions, plans=plans, **values
        )

    files = {
        "__init__.py": frame("__init__.py", serves=serves),
        "versions.py": frame(
            "versions.py", declarations=[version_declaration(contract, v) for v in versions]
        ),
        "parsers.py": frame("parsers.py"),
        "routes.py": frame("routes.py", adapters=[_adapter_declaration(plan) for plan in plans]),
        "consumers.py": frame("consumers.py", stubs=stubs),
        "changelog.py": frame("changelog.py", changelog=changelog_of(contract, plans)),
        "cases.py": frame(
            "cases.py",
            consumers=[consumer_declaration(stub) for stub in stubs],
            cases=[case_declaration(contract, case) for case in contract.cases],
            folder=specs_folder if _uses_folder(contract) else None,
        ),
        "test_contract.py": frame(
            "test_contract.py",
            promises=[promise(plan, risks) for plan, risks in assessed],
            params=param_schemas(plans),
            changes=change_declarations(contract),
            live=[version.name for version in versions if not version.retired],
            controls=[
                one for version in versions if not version.retired for one in controls(version)
            ],
            has_round_trips=any(p.mapping.direction == "both" and not is_lossy(p) for p in plans),
            strangers=_strangers(contract),
        ),
        "README.md": migration_notes(contract, assessed),
    }
    if plans:
        files["adapters/__init__.py"] = frame("empty.py")
    files |= {
        f"adapters/{plan.name}.py": adapter_module(contract, plan, risks)
        for plan, risks in assessed
    }
    if serves:
        files["serving.py"] = frame("serving.py")
    files |= {f"{name}.py": frame(f"{name}.py") for name in contract.integrations}
    for version in versions:
        schemas = {"SCHEMA": version.schema.document} | reader_schemas(contract, version)
        own = {
            "__init__.py": frame("empty.py"),
            "schema.py": fill(
                "version/schema.py",
                contract=contract,
                schemas=schemas,
                guard=guard_tests(version.schema.document),
            ),
        }
        own |= model_modules(contract, version)
        files |= {f"{version.identifier}/{name}": text for name, text in own.items()}
    files = formatted(files)
    if contract.hooks is not None:
        from schemashim.render.hooks import hooks_module  # libcst's matchers are slow to import.

        files["hooks.py"] = (
            frame("empty.py") + "# isort: skip_file\n" + hooks_module(contract.hooks)
        )
    return files


def _adapter_declaration(plan: Plan) -> Code:
    return call(
        "Adapter", plan.source.name, plan.target.name, Code(plan.name), params=tuple(plan.params)
    )


def _uses_folder(contract: Contract) -> bool:
    outputs = (output for case in contract.cases for output in case.spec.outputs.values())
    return any(one.run for one in contract.consumers) or any(one.run or one.file for one in outputs)


def _strangers(contract: Contract) -> list[tuple[str, str]]:
    """Neighbouring versions of which the first must reject the second's payloads."""
    marked = [v for v in contract.versions.values() if v.marker is not ABSENT and not v.retired]
    pairs = [pair for one, other in pairwise(marked) for pair in ((one, other), (other, one))]
    steps = contract.version_field.steps if contract.version_field else ()
    return [(one.name, other.name) for one, other in pairs if other.schema.root.guarantees(steps)]
