"""Gives each output of each case to each consumer."""

import codecs
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

import jiter

from schemashim.core.errors import ContractError
from schemashim.core.paths import lookup
from schemashim.core.values import ABSENT

from ..contract import Contract
from ..decoding import decode
from ..facts import present
from ..version import Version
from .cases import Case, Cell, Consumer, Output
from .evaluator import Answer, Failed, Rejected, evaluate, shown
from .programs import Program

Result = TypeVar("Result")

_REJECTION = "contract_mismatch"
_WORKERS = min(16, 2 * (os.cpu_count() or 1))


class Matrix:
    def __init__(
        self,
        contract: Contract,
        consumers: list[Consumer],
        cases: list[Case],
        envelope: bool = False,
        folder: Path = Path(),
    ) -> None:
        self.contract = contract
        self.consumers = {consumer.name: consumer for consumer in consumers}
        self.cases = {case.name: case for case in cases}
        self.folder = folder
        self.envelope = envelope
        self._payloads: dict[tuple[str, str], bytes | Failed] = {}
        self._cancelled = Event()

    def cell_names(self) -> list[tuple[str, str, str]]:
        return [
            (case.name, output.name, consumer)
            for case in self.cases.values()
            for output in case.outputs
            for consumer in self.consumers
            if self._is_for(self.consumers[consumer], output)
        ]

    def contract_of(self, output: Output) -> Contract:
        return self.contract.of_type(output.type, output.version)

    def judge(self, output: Output) -> Version[Any]:
        return self.contract.versions[output.version].of_type(output.type)

    def _is_for(self, consumer: Consumer, output: Output) -> bool:
        """In an API, a consumer is given its own type alone, under any of that type's names."""
        theirs = self.contract_of(output).versions.get(consumer.reads)
        return consumer.type == (theirs.type if theirs else output.type)

    def run(self) -> list[Cell]:
        """Every cell. Real programs run in parallel, and each producer runs once."""
        live = [(c.name, o.name) for c in self.cases.values() for o in c.outputs if o.producer]
        self._in_parallel(self.payload, live)
        names = self.cell_names()
        slow = [name for name in names if isinstance(self.consumers[name[2]].reader, Program)]
        done = dict(zip(slow, self._in_parallel(self.cell, slow), strict=True))
        return [done.get(name) or self.cell(*name) for name in names]

    def _in_parallel(
        self, job: Callable[..., Result], calls: Iterable[tuple[str, ...]]
    ) -> list[Result]:
        with ThreadPoolExecutor(_WORKERS) as pool:
            try:
                return list(pool.map(lambda arguments: job(*arguments), calls))
            except BaseException:
                self._cancelled.set()
                pool.shutdown(cancel_futures=True)
                raise

    def cell(self, case_name: str, output_name: str, consumer_name: str) -> Cell:
        case, consumer = self.cases[case_name], self.consumers[consumer_name]
        output, payload = case.output(output_name), self.payload(case_name, output_name)
        answer = payload if isinstance(payload, Failed) else self.ask(consumer, payload)
        result, reason = evaluate(answer, case.facts_for(consumer.reads, output), consumer.needs)
        expected = output.expect.get(
            consumer.name, "C" if consumer.reads == output.version else "R"
        )
        return Cell(
            self.contract.name, case.name, output.name, consumer.name, result, expected, reason
        )

    def payload(self, case: str, output: str) -> bytes | Failed:
        """An output as JSON text."""
        if (case, output) not in self._payloads:
            self._payloads[case, output] = self._produce(
                self.cases[case], self.cases[case].output(output)
            )
        return self._payloads[case, output]

    def adapted(self, payload: bytes, output: Output, target: str, params: dict[str, Any]) -> Any:
        """Retirement is left aside: it is what a case helps to decide."""
        data = self.judge(output).require_valid(decode(payload))
        return self.contract_of(output).convert(data, output.version, target, params)

    def _produce(self, case: Case, output: Output) -> bytes | Failed:
        if output.producer:
            return self._run_producer(output.producer, case, output)
        if output.file:
            try:
                text = (self.folder / output.file).read_bytes().removeprefix(codecs.BOM_UTF8)
            except OSError as error:
                return Failed(f"{output.file} cannot be read: {error.strerror}")
            try:
                return self._unwrapped(text, output)
            except ContractError:
                return text  # Text that is not JSON can serve as a negative control.
        if output.adapt is None:
            return jiter.to_json(output.payload)
        source = self.payload(case.name, output.adapt)
        if isinstance(source, Failed):
            return source
        try:
            given = case.output(output.adapt)
            return jiter.to_json(self.adapted(source, given, output.version, output.params))
        except Exception as error:  # noqa: BLE001 - A crash is a result.
            return Failed(f"the adapter failed: {type(error).__name__}: {error}")

    def _run_producer(self, producer: Program, case: Case, output: Output) -> bytes | Failed:
        request = b"" if case.request is ABSENT else jiter.to_json(case.request) + b"\n"
        done = producer.run(request, self.folder, self._cancelled)
        if isinstance(done, Failed) or done.status:
            return Failed(
                f"the producer {done.reason if isinstance(done, Failed) else done.ending}"
            )
        try:
            return self._unwrapped(done.stdout.removeprefix(codecs.BOM_UTF8), output)
        except ContractError as error:
            return Failed(f"the producer did not answer in JSON: {error}")

    def _unwrapped(self, text: bytes, output: Output) -> bytes | Failed:
        response = decode(text)
        version = lookup(response, "meta.schema_version")
        if not (self.envelope and version is not ABSENT and {"ok", "data"} <= response.keys()):
            return text
        if version != output.version or response["ok"] is not True:
            return Failed(
                f"the envelope is not a success in version {output.version}: {shown(version)}"
            )
        return jiter.to_json(response["data"])

    def ask(self, consumer: Consumer, payload: bytes) -> Answer:
        if isinstance(consumer.reader, Program):
            return self._ask_program(consumer, consumer.reader, payload)
        try:
            facts = consumer.reader(payload)
        except ContractError as error:
            return Rejected(str(error))
        except Exception as error:  # noqa: BLE001 - A crash is a result.
            return Failed(f"the stub crashed: {error!r}")
        return present(
            {fact: getattr(facts, attribute) for fact, attribute in consumer.needs.items()}
        )

    def _ask_program(self, consumer: Consumer, program: Program, payload: bytes) -> Answer:
        done = program.run(payload.removesuffix(b"\n") + b"\n", self.folder, self._cancelled)
        if isinstance(done, Failed):
            return Failed(f"the consumer {done.reason}")
        try:
            answer = decode(done.stdout)
        except ContractError:
            answer = None
        # A program may well exit with a failure after an open rejection, but not after its facts.
        if lookup(answer, "error") == _REJECTION and done.status >= 0:
            return Rejected(f"the consumer answered {_REJECTION}")
        if done.status:
            return Failed(f"the consumer {done.ending}")
        if not isinstance(answer, dict):
            return Failed("the consumer did not answer with a JSON object")
        if "error" in answer and "error" not in consumer.needs:
            return Failed(f"the consumer answered {shown(answer)}")
        return answer
