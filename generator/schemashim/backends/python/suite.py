"""A contract's cases and its tests."""

from schemashim.backends.python import declarations
from schemashim.backends.python.frames import frame
from schemashim.backends.python.stubs import Stub
from schemashim.backends.python.syntax import Code
from schemashim.ir.program import Program

_SPELLINGS = {
    "leading zeros": "plain_number",
    "leading or trailing zeros": "plain_number",
    "a time's offset": "plain_time",
    "a duration's units": "plain_duration",
}
"""The function of `runtime.spelling` that takes each difference of spelling away."""


def suite_files(program: Program, stubs: list[Stub], specs_folder: str) -> dict[str, str]:
    outputs = [output for case in program.cases for output in case.outputs]
    uses_folder = any(one.command for one in program.consumers) or any(
        one.command or one.file for one in outputs
    )
    tests, controls = program.tests, dict[str, list[tuple[str, str]]]()
    for control in tests.controls:
        controls.setdefault(control.version, []).append((control.damage, control.path))
    respells = sorted({name for promise in tests.promises for name in promise.respells})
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
        spellings={name: Code(_SPELLINGS[name]) for name in respells if name in _SPELLINGS},
        params={
            name: schema for adapter in program.adapters for name, schema in adapter.params.items()
        },
    )
    return {"cases.py": cases, "test_contract.py": suite}
