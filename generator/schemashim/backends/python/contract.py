"""The files of one contract."""

from itertools import pairwise

from schemashim.backends.python.adapters import adapter_module
from schemashim.backends.python.cases import (
    case_declaration,
    change_declarations,
    consumer_declaration,
)
from schemashim.backends.python.expectations import controls, param_schemas, promise
from schemashim.backends.python.formatting import formatted
from schemashim.backends.python.guards import guard_tests
from schemashim.backends.python.models import model_modules
from schemashim.backends.python.notes import migration_notes
from schemashim.backends.python.stubs import Stub, reader_schemas, stubs_of
from schemashim.backends.python.syntax import Code, call
from schemashim.backends.python.versions import version_declaration
from schemashim.backends.templates import fill
from schemashim.compiler.changelog import changelog_of
from schemashim.compiler.linking.model import Plan
from schemashim.compiler.linking.risks import Risks, assess
from schemashim.compiler.linking.steps import is_lossy
from schemashim.contract.model import Contract, Version
from schemashim.core.values import ABSENT


def contract_files(contract: Contract, plans: list[Plan], specs_folder: str) -> dict[str, str]:
    """By path within the contract's package. `specs_folder` is its contract's, relative to it."""
    risks = {plan: assess(plan) for plan in plans}
    stubs = stubs_of(contract)
    files = _interface_files(contract, plans, stubs)
    files |= _test_files(contract, risks, stubs, specs_folder)
    files["README.md"] = migration_notes(contract, [*risks.items()])
    for plan in plans:
        files["adapters/__init__.py"] = _frame(contract, "empty.py")
        files[f"adapters/{plan.name}.py"] = adapter_module(contract, plan, risks[plan])
    for version in contract.versions.values():
        own = _version_files(contract, version)
        files |= {f"{version.identifier}/{name}": text for name, text in own.items()}
    files = formatted(files)
    if contract.hooks is not None:
        from schemashim.backends.python.hooks import (
            hooks_module,  # libcst's matchers are slow to import.
        )

        files["hooks.py"] = _frame(contract, "hooks.py", source=hooks_module(contract.hooks))
    return files


def _frame(contract: Contract, name: str, **values: object) -> str:
    versions = list(contract.versions.values())
    return fill(f"contract/{name}", contract=contract, versions=versions, **values)


def _interface_files(contract: Contract, plans: list[Plan], stubs: list[Stub]) -> dict[str, str]:
    declarations = [version_declaration(contract, one) for one in contract.versions.values()]
    values: dict[str, dict[str, object]] = {
        "__init__.py": {"plans": plans, "serves": contract.serves},
        "versions.py": {"declarations": declarations},
        "parsers.py": {},
        "routes.py": {"plans": plans, "adapters": [*map(_adapter_declaration, plans)]},
        "consumers.py": {"stubs": stubs},
        "changelog.py": {"changelog": changelog_of(contract, plans)},
    }
    values |= {f"{name}.py": {} for name in ("serving", *contract.integrations) if contract.serves}
    values |= {"wsgi.py": {}} if "http" in contract.integrations else {}
    return {name: _frame(contract, name, **own) for name, own in values.items()}


def _test_files(
    contract: Contract, risks: dict[Plan, Risks], stubs: list[Stub], specs_folder: str
) -> dict[str, str]:
    live = [version for version in contract.versions.values() if not version.retired]
    cases = _frame(
        contract,
        "cases.py",
        consumers=[consumer_declaration(stub) for stub in stubs],
        cases=[case_declaration(contract, case) for case in contract.cases],
        folder=specs_folder if _uses_folder(contract) else None,
    )
    tests = _frame(
        contract,
        "test_contract.py",
        promises=[promise(plan, risks[plan]) for plan in risks],
        params=param_schemas([*risks]),
        changes=change_declarations(contract),
        live=[version.name for version in live],
        controls=[control for version in live for control in controls(version)],
        has_round_trips=any(p.mapping.direction == "both" and not is_lossy(p) for p in risks),
        strangers=_strangers(contract),
    )
    return {"cases.py": cases, "test_contract.py": tests}


def _version_files(contract: Contract, version: Version) -> dict[str, str]:
    document = version.schema.document
    schemas = {"SCHEMA": document} | reader_schemas(contract, version)
    schema = fill(
        "version/schema.py", contract=contract, schemas=schemas, guard=guard_tests(document)
    )
    own = {"__init__.py": _frame(contract, "empty.py"), "schema.py": schema}
    return own | model_modules(contract, version)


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
