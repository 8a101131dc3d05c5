"""The checks of a case's outputs along the routes between versions."""

from contextlib import suppress
from typing import Any
from unittest import SkipTest

from schemashim.runtime.decoding import decode, encode
from schemashim.runtime.errors import ContractError
from schemashim.runtime.routes import shortest_routes
from schemashim.runtime.spelling import plain_time
from schemashim.runtime.values import ABSENT, Object, same

from .cases import Case, Output
from .comparing import is_declared, respelt, values_at
from .evaluator import Failed, evaluate, shown
from .expectations import Witness
from .matrix import Matrix
from .suite import Faults, Suite


def routes(matrix: Matrix) -> list[tuple[str, str, str]]:
    """Each correct output, with each version that it can reach."""
    return [
        (case.name, output.name, version)
        for case in matrix.cases.values()
        for output in case.outputs
        if not output.is_control
        and (output.payload is ABSENT or _is_valid(matrix, output, encode(output.payload)))
        for version in shortest_routes(matrix.contract_of(output).adapters, output.version)
    ]


def _is_valid(matrix: Matrix, output: Output, payload: bytes) -> bool:
    with suppress(ContractError):
        matrix.judge(output).require_valid(decode(payload))
        return True
    return False


def _params(suite: Suite, case: Case, output: Output) -> Object:
    """The output's own, else another output's, else drawn ones."""
    return suite.params | {k: v for one in (*case.outputs, output) for k, v in one.params.items()}


def route_faults(suite: Suite, case_name: str, output_name: str, version: str) -> Faults:
    matrix, case = suite.matrix, suite.matrix.cases[case_name]
    output, payload = case.output(output_name), matrix.payload(case_name, output_name)
    if isinstance(payload, Failed):
        yield payload.reason
        return
    if not _is_valid(matrix, output, payload):
        raise SkipTest("it is not valid under its own version, and so is left to the matrix")
    contract = matrix.contract_of(output)
    route = contract.route(output.version, version)
    passed = [contract.versions[name] for name in (output.version, *(a.target for a in route))]
    try:
        data = matrix.adapted(payload, output, version, _params(suite, case, output))
    except ContractError as error:
        guessed = any(name not in output.params for one in route for name in one.params)
        if is_declared(error) and (guessed or passed[-1] not in map(matrix.judge, case.outputs)):
            raise SkipTest(f"version {version} cannot hold this output: {error}") from None
        yield f"rejected, though the case has an output of version {version}: {error}"
        return
    found: Any = passed[-1].read_facts(passed[-1].require_valid(data))
    expected = case.facts_for(version, output)
    found, expected = respelt([found, expected], plain_time)
    needs = [fact for fact in expected if all(fact in one.facts for one in passed)]
    yield from filter(None, evaluate(found, expected, needs)[1:])


def witness_faults(suite: Suite, witness: Witness) -> Faults:
    case = suite.matrix.cases[witness.case]
    source, target = case.output(witness.source), case.output(witness.target)
    before, after = (suite.matrix.payload(case.name, one.name) for one in (source, target))
    if isinstance(before, Failed) or isinstance(after, Failed):
        yield from (one.reason for one in (before, after) if isinstance(one, Failed))
        return
    adapted = suite.matrix.adapted(before, source, target.version, _params(suite, case, source))
    if not any(values_at(decode(after), path) for path in witness.paths):
        yield f"{target.name} has none of the fields that the rule converts"
    for path in witness.paths:
        got, wanted = values_at(adapted, path), values_at(decode(after), path)
        if not same(respelt(got, plain_time), respelt(wanted, plain_time)):
            yield f"{path}: {shown([*got.values()])}, expected {shown([*wanted.values()])}"
