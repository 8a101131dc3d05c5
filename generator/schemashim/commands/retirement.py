"""`retire`: whether anyone still depends on a version."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from schemashim.backends.python.runtime.testing.cases import Case, Cell, Output
from schemashim.backends.python.runtime.testing.matrix import Matrix
from schemashim.commands.usage_log import Record, records
from schemashim.output.importing import GeneratedPackage
from schemashim.source.findings import WrongCall, suggest


@dataclass(frozen=True)
class Standing:
    consumer: str
    blocks: bool
    reason: str


def standings(matrix: Matrix, cells: list[Cell], version: str) -> Iterator[Standing]:
    """Where each listed consumer stands if the version is no longer produced."""
    for consumer in matrix.consumers.values():
        elsewhere = []
        for cell in (cell for cell in cells if cell.consumer == consumer.name):
            case = matrix.cases[cell.case]
            origin = _origin(case, case.output(cell.output)).version
            if origin != version and origin in matrix.contract.supported:
                elsewhere.append((cell, origin, case.output(cell.output)))
        # To read another version than its own, it must be right on all that version's outputs.
        misread = [
            (cell, output.version)
            for cell, _, output in elsewhere
            if output.version != consumer.reads and cell.result in ("S", "E")
        ]
        unsafe = {misread_version for _, misread_version in misread}
        correct = sorted(
            (f for f in elsewhere if f[0].result == "C" and f[2].version not in unsafe),
            key=lambda f: bool(f[2].adapt),
        )
        faulty = [cell for cell, _, _ in elsewhere if cell.result not in (cell.expected, "C")]
        faulty += [] if correct else [cell for cell, _ in misread]
        if faulty:
            cell = faulty[0]
            yield Standing(
                consumer.name, True, f"gets {cell.result} on {cell.output}: {cell.reason}"
            )
        elif not correct:
            reason = (
                f"reads version {consumer.reads}, and no case shows it correct without version "
                f"{version}; move it, or add an output that is adapted from another version"
            )
            yield Standing(consumer.name, True, reason)
        else:
            cell, origin, output = correct[0]
            way = (
                "directly"
                if origin == output.version
                else f"through the adapter to {output.version}"
            )
            caveat = ", which it must now call itself" if output.version == version else ""
            yield Standing(
                consumer.name, False, f"gets C on version {origin} {way}{caveat} ({cell.output})"
            )


def _origin(case: Case, output: Output) -> Output:
    return _origin(case, case.output(output.adapt)) if output.adapt else output


def uses(
    records: Iterable[Record], contract: str, version: str, listed: Iterable[str]
) -> Iterator[Standing]:
    """Who, by the logs, still gets or produces the version."""
    counts: Counter[tuple[str | None, str]] = Counter()
    latest: dict[tuple[str | None, str], str] = {}
    is_silent = True
    for record in (record for record in records if record.contract == contract):
        is_silent = False
        if version in (record.served, record.produced):
            key = record.consumer, "asked for" if record.served == version else "was served from"
            counts[key] += 1
            latest[key] = max(latest.get(key, ""), record.time.date().isoformat())
    if is_silent:
        yield Standing("the usage log", True, f"has no record of {contract}, so it shows nothing")
    for (name, verb), count in counts.items():
        who = (
            "an unnamed consumer"
            if name is None
            else name
            if name in listed
            else f"{name} (not listed)"
        )
        times = f"{count} time{'s' * (count > 1)}"
        yield Standing(who, True, f"{verb} version {version} {times}, last on {latest[name, verb]}")


def retirement(
    package: GeneratedPackage, name: str, version: str, logs: list[Path], since: date | None
) -> list[Standing]:
    matrix = package.matrix(name)
    if version not in matrix.contract.versions:
        raise WrongCall(
            f"{name} has no version {version}. {suggest(version, matrix.contract.versions)}"
        )
    found = list(standings(matrix, matrix.run(), version))
    if logs:
        found += uses(
            (r for log in logs for r in records(log, since)), name, version, matrix.consumers
        )
    elif not matrix.consumers:
        found.append(
            Standing("the contract", True, "lists no consumers; list them, or give --usage")
        )
    if matrix.contract.default_version == version:
        found.append(Standing("the contract", True, "serves it by default; change default_version"))
    elif matrix.envelope and not matrix.contract.default_version:
        first, *later = matrix.contract.supported or [""]
        if first == version and later:
            reason = f"will serve version {later[0]} to callers that ask for none"
            found.append(Standing("the contract", False, reason))
    if package.is_stale:
        found.append(Standing("the generated package", True, "is stale; run `schemashim generate`"))
    return found
