"""A contract's cases and its tests."""

from schemashim.backends.python import declarations
from schemashim.backends.python.frames import frame
from schemashim.backends.python.stubs import Stub
from schemashim.ir.program import Program
from schemashim.runtime.validation import nodes
from schemashim.runtime.values import Object


def suite_files(program: Program, stubs: list[Stub], specs_folder: str) -> dict[str, str]:
    outputs = [output for case in program.cases for output in case.outputs]
    uses_folder = any(one.command for one in program.consumers) or any(
        one.command or one.file for one in outputs
    )
    tests, controls = program.tests, dict[str, list[tuple[str, str]]]()
    for control in tests.controls:
        controls.setdefault(control.version, []).append((control.damage, control.path))
    cases = frame(
        program,
        "cases.py",
        consumers=[*map(declarations.consumer_declaration, stubs)],
        cases=[*map(declarations.case_declaration, program.cases)],
        folder=specs_folder if uses_folder else None,
    )
    suite = frame(
        program,
        "test_contract.py",
        promises=[*map(declarations.record, tests.promises)],
        witnesses=[*map(declarations.record, tests.witnesses)],
        controls=controls,
        search=any(
            any(map(_is_hard_string, nodes(one.schema))) for one in program.versions.values()
        ),
        params={
            name: schema for adapter in program.adapters for name, schema in adapter.params.items()
        },
    )
    return {"cases.py": cases, "test_contract.py": suite}


def _is_hard_string(node: Object) -> bool:
    """Whether a string must have a form of the user's. The sampler knows that of digits."""
    has_form = not node.keys().isdisjoint({"format", "pattern", "patternProperties"})
    return has_form and "x-digits" not in node
