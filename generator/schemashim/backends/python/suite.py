"""A contract's cases and its tests."""

import re
from collections import Counter

from schemashim.backends.python import declarations
from schemashim.backends.python.frames import frame
from schemashim.backends.python.stubs import Stub
from schemashim.backends.python.syntax import Code, literal
from schemashim.ir.program import Program
from schemashim.runtime.validation import nodes
from schemashim.runtime.values import ABSENT, Object, mapped
from schemashim.source.names import snake_case
from schemashim.testing.expectations import Unknown

_MAX_NAME = 100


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
    files = {"cases.py": cases, "test_contract.py": suite}
    if tests.examples:
        files["test_rules.py"] = frame(program, "test_rules.py", tests=_rule_tests(program))
    return files


def _rule_tests(program: Program) -> dict[str, list[str]]:
    """The arguments of each example's check, by the name of its test."""
    found, uses = {}, Counter[str]()
    for one in program.tests.examples:
        source, target = (program.versions[name].identifier for name in (one.source, one.target))
        words = "_".join(re.findall("[a-z0-9]+", snake_case(one.name)))[:_MAX_NAME]
        options = {"type": one.type, "params": one.params}
        arguments = [literal(one.source), literal(one.target)]
        arguments += [f"{key}={literal(value)}" for key, value in options.items() if value]
        expected = mapped(one.expected, lambda v: Code(str(v)) if isinstance(v, Unknown) else v)
        arguments.append(f"given={literal(one.given)}")
        arguments.append(f"expected={'REJECTED' if expected is ABSENT else literal(expected)}")
        name = f"test_{words}_from_{source}_to_{target}"
        uses[name] += 1
        found[name if uses[name] == 1 else f"{name}_example_{uses[name]}"] = arguments
    return found


def _is_hard_string(node: Object) -> bool:
    """Whether a string must have a form of the user's. The sampler knows that of digits."""
    has_form = not node.keys().isdisjoint({"format", "pattern", "patternProperties"})
    return has_form and "x-digits" not in node
