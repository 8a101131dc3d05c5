"""Gives each output of each case to each consumer."""

import codecs
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Event
from typing import Any

from schemashim.runtime.contract import Contract
from schemashim.runtime.decoding import decode, encode
from schemashim.runtime.errors import ContractError
from schemashim.runtime.facts import present
from schemashim.runtime.paths import lookup
from schemashim.runtime.values import ABSENT
from schemashim.runtime.version import Version

from .cases import Case, Command, Output
from .evaluator import Answer, Failed, Letter, Rejected, evaluate, shown
from .programs import run

_REJECTION = "contract_mismatch"


@dataclass(frozen=True)
class Consumer:
    name: str
    reads: str
    needs: dict[str, str]
    """Each fact, with the attribute that holds it in the stub's result."""
    reader: Callable[[bytes], Any] | Command
    type: str = ""


@dataclass(frozen=True)
class Cell:
    contract: str
    case: str
    output: str
    consumer: str
    result: Letter
    expected: str
    reason: str


class Matrix:
    def __init__(
        self,
        contract: Contract,
        consumers: list[Consumer],
        cases: list[Case],
        envelope: bool = False,
        folder: Path = Path(),
    ) -> None:
        self.contract, self.envelope, self.folder = contract, envelope, folder
        self.consumers = {consumer.name: consumer for consumer in consumers}
        self.cases = {case.name: case for case in cases}
        self.cancelled = Event()
        self.payload = cache(self._payload)

    def cell_names(self) -> list[tuple[str, str, str]]:
        outputs = ((case, output) for case in self.cases.values() for output in case.outputs)
        cells = [(case, output, one) for case, output in outputs for one in self.consumers.values()]
        cells = [cell for cell in cells if self._is_for(*cell[1:])]
        return [(case.name, output.name, consumer.name) for case, output, consumer in cells]

    def _is_for(self, output: Output, consumer: Consumer) -> bool:
        """In an API, a consumer is given its own type alone, under any of that type's names."""
        theirs = self.contract_of(output).versions.get(consumer.reads)
        return consumer.type == (theirs.type if theirs else output.type)

    def contract_of(self, output: Output) -> Contract:
        return self.contract.of_type(output.type, output.version)

    def judge(self, output: Output) -> Version[Any]:
        return self.contract_of(output).versions[output.version]

    def cell(self, case_name: str, output_name: str, name: str) -> Cell:
        case, consumer = self.cases[case_name], self.consumers[name]
        output, payload = case.output(output_name), self.payload(case_name, output_name)
        answer = payload if isinstance(payload, Failed) else self._ask(consumer, payload)
        result, reason = evaluate(answer, case.facts_for(consumer.reads, output), consumer.needs)
        expected = output.expect.get(name, "C" if consumer.reads == output.version else "R")
        return Cell(self.contract.name, case_name, output_name, name, result, expected, reason)

    def adapted(self, payload: bytes, output: Output, target: str, params: dict[str, Any]) -> Any:
        """Retirement is left aside: it is what a case helps to decide."""
        data = self.judge(output).require_valid(decode(payload))
        return self.contract_of(output).convert(data, output.version, target, params)

    def _payload(self, case_name: str, output_name: str) -> bytes | Failed:
        """An output as JSON text."""
        case = self.cases[case_name]
        output = case.output(output_name)
        if output.command:
            return self._produced(output.command, case, output)
        if output.file:
            try:
                return self._unwrapped((self.folder / output.file).read_bytes(), output)
            except OSError as error:
                return Failed(f"{output.file} cannot be read: {error.strerror}")
        if output.adapt:
            source, given = self.payload(case_name, output.adapt), case.output(output.adapt)
            if isinstance(source, Failed):
                return source
            try:
                return encode(self.adapted(source, given, output.version, output.params))
            except Exception as error:  # noqa: BLE001 - A crash is a result.
                return Failed(f"the adapter failed: {type(error).__name__}: {error}")
        return encode(output.payload)

    def _produced(self, producer: Command, case: Case, output: Output) -> bytes | Failed:
        request = b"" if case.request is ABSENT else encode(case.request) + b"\n"
        done = run(producer, request, self.folder, self.cancelled)
        if isinstance(done, Failed) or done.status:
            return Failed(f"the producer {done.reason}")
        try:
            decode(done.stdout)
        except ContractError as error:
            return Failed(f"the producer did not answer in JSON: {error}")
        return self._unwrapped(done.stdout, output)

    def _unwrapped(self, text: bytes, output: Output) -> bytes | Failed:
        if self.envelope:
            with suppress(ContractError):  # Text that is not JSON can serve as a negative control.
                if (data := _data_in(decode(text), output)) is not None:
                    return data
        return text.removeprefix(codecs.BOM_UTF8)

    def _ask(self, consumer: Consumer, payload: bytes) -> Answer:
        if isinstance(consumer.reader, Command):
            return self._ask_program(consumer, consumer.reader, payload)
        assert callable(consumer.reader)
        try:
            facts = consumer.reader(payload)
        except ContractError as error:
            return Rejected(str(error))
        except Exception as error:  # noqa: BLE001 - A crash is a result.
            return Failed(f"the stub crashed: {error!r}")
        return present({fact: getattr(facts, name) for fact, name in consumer.needs.items()})

    def _ask_program(self, consumer: Consumer, command: Command, payload: bytes) -> Answer:
        done = run(command, payload.removesuffix(b"\n") + b"\n", self.folder, self.cancelled)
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
            return Failed(f"the consumer {done.reason}")
        if not isinstance(answer, dict):
            return Failed("the consumer did not answer with a JSON object")
        if "error" in answer and "error" not in consumer.needs:
            return Failed(f"the consumer answered {shown(answer)}")
        return answer


def _data_in(response: Any, output: Output) -> bytes | Failed | None:
    """None unless the response is an envelope."""
    version = lookup(response, "meta.schema_version")
    if version is ABSENT or not {"ok", "data"} <= response.keys():
        return None
    if version == output.version and response["ok"] is True:
        return encode(response["data"])
    return Failed(f"the envelope is not a success in version {output.version}: {shown(version)}")
