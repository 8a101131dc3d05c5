"""`retire`: whether anyone still depends on a version."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from schemashim.commands.diff.serving import default_version
from schemashim.commands.matrix import cells_of
from schemashim.commands.usage_log import Record, records
from schemashim.contract.loading import load_contract
from schemashim.contract.model import Consumer, Contract, Version
from schemashim.output.importing import GeneratedPackage
from schemashim.runtime.paths import join
from schemashim.schema.kinds import MEANS
from schemashim.schema.paths import FieldPath
from schemashim.schema.places import fields
from schemashim.schema.proofs import essence
from schemashim.source.files import WorkingTree
from schemashim.source.findings import Findings, WrongCall, suggest
from schemashim.source.names import counted
from schemashim.testing.cases import Case, Output
from schemashim.testing.matrix import Matrix

_MEANING = frozenset({MEANS, "default"})


@dataclass(frozen=True)
class Standing:
    consumer: str
    blocks: bool
    reason: str


def standings(contract: Contract, matrix: Matrix, version: str) -> Iterator[Standing]:
    """Tell for each listed consumer whether it still works once the version is retired."""
    cells = cells_of(matrix)
    for consumer in contract.consumers:
        elsewhere = []
        for cell in (cell for cell in cells if cell.consumer == consumer.name):
            case = matrix.cases[cell.case]
            origin = _origin(case, case.output(cell.output)).version
            if origin != version and origin in matrix.contract.supported:
                elsewhere.append((cell, origin, case.output(cell.output)))
        # A consumer can move to another version only if it misreads none of that version's outputs.
        misread = [
            (cell, output.version)
            for cell, _, output in elsewhere
            if output.version != consumer.reads.name and cell.result in ("S", "E")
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
                f"reads version {consumer.reads.name}, and no case shows it correct without "
                f"version {version}; move it, or add an output that is adapted from another version"
            )
            yield Standing(consumer.name, True, reason)
        else:
            # Collect the tested facts for each pair of produced and served version.
            held: dict[tuple[str, str], set[str]] = defaultdict(set)
            for cell, origin, output in correct:
                facts = matrix.cases[cell.case].facts_for(consumer.reads.name, output)
                held[origin, output.version] |= facts.keys()
            gaps = [
                _untested(consumer, contract.versions[origin], output, held[origin, output.version])
                if consumer.reads.name == version
                else None
                for _, origin, output in correct
            ]
            if None not in gaps:
                yield Standing(consumer.name, True, str(gaps[0]))
                continue
            cell, origin, output = correct[gaps.index(None)]
            way = (
                "directly"
                if origin == output.version
                else f"through the adapter to {output.version}"
            )
            caveat = ", which it must now call itself" if output.version == version else ""
            yield Standing(
                consumer.name, False, f"gets C on version {origin} {way}{caveat} ({cell.output})"
            )


def _untested(consumer: Consumer, origin: Version, output: Output, held: set[str]) -> str | None:
    """Return why the cases do not prove a consumer safe with `origin`, or None if they do.

    A needed fact whose field differs in `origin` must appear in a case.
    """
    reads = consumer.reads
    if consumer.needs:
        paths = {
            f"the fact {f}": reads.facts[f].path.steps for f in consumer.needs if f not in held
        }
    elif consumer.lists_needs or output.adapt:
        return None
    else:
        start = (consumer.type,) if consumer.type else ()
        own = (
            start + steps for steps, _ in fields(reads.schema.root.at(start) or reads.schema.root)
        )
        stable = (steps for steps in own if reads.tier(FieldPath(steps)) == "stable")
        gone = next((steps for steps in stable if not origin.schema.root.at(steps)), None)
        lacking = f"which version {origin.name} lacks; list its `needs`"
        return f"may read {join(gone)}, {lacking}" if gone else None
    for name, steps in paths.items():
        shapes = (one.schema.root.at(steps) for one in (reads, origin))
        if len({shape and essence(shape.as_schema, _MEANING) for shape in shapes}) > 1:
            return (
                f"needs {name}, whose field is not the same in version {origin.name}; "
                "add a case that holds it"
            )
    return None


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
        times = counted(count, "time")
        yield Standing(who, True, f"{verb} version {version} {times}, last on {latest[name, verb]}")


def retirement(
    package: GeneratedPackage, folder: Path, version: str, logs: list[Path], since: date | None
) -> list[Standing]:
    name, matrix = folder.name, package.matrix(folder.name)
    contract = load_contract(WorkingTree(), folder, Findings())
    assert contract, "The package was made from it."
    if version not in matrix.contract.versions:
        raise WrongCall(
            f"{name} has no version {version}. {suggest(version, matrix.contract.versions)}"
        )
    found = list(standings(contract, matrix, version))
    if logs:
        found += uses(
            (r for log in logs for r in records(log, since)), name, version, matrix.consumers
        )
    elif not matrix.consumers:
        found.append(
            Standing("the contract", True, "lists no consumers; list them, or give --usage")
        )
    if contract.default_version == version:
        found.append(Standing("the contract", True, "serves it by default; change default_version"))
    elif contract.serves and default_version(contract) == version:
        reason = "serves it to callers that ask for none; name another as default_version"
        found.append(Standing("the contract", True, reason))
    if package.is_stale:
        found.append(Standing("the generated package", True, "is stale; run `schemashim generate`"))
    return found
