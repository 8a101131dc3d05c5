"""`scan`: the versions and fields that code reads, beside the contracts' consumers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import libcst as cst

from schemashim.commands.codemod.chains import chains
from schemashim.commands.codemod.flow import Flow
from schemashim.commands.codemod.symbols import Symbol
from schemashim.commands.codemod.values import Data
from schemashim.contract.model import Contract
from schemashim.schema.paths import FieldPath, are_nested


@dataclass(frozen=True, order=True)
class FieldRead:
    file: str
    line: int
    contract: str
    version: str
    """`any` where the payload's marker decides."""
    field: str
    """Empty for a use of the version as a whole."""
    marks: tuple[str, ...]

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


def reads(flow: Flow) -> list[FieldRead]:
    found: list[tuple[cst.CSTNode, Data]] = []
    for chain in chains(flow):
        found += [(chain.accesses[-1].node, end) for end in chain.ends.values()]
    for node in (one for one in flow.expressions if isinstance(one, cst.BaseExpression)):
        for symbol in filter(None, map(flow.symbol, flow.values(node))):
            if symbol.kind == "adapt":
                results = flow.values(flow.sources.parents[node])
                found += [(node, data) for data in results if isinstance(data, Data)]
            elif symbol.kind not in ("module", "other"):
                found += [(node, data) for data in _used_by(flow, symbol)]
    return sorted({_read(flow, node, data) for node, data in found})


def _used_by(flow: Flow, symbol: Symbol) -> Iterator[Data]:
    yield replace(symbol.data, steps=())
    for consumer in flow.symbols.contracts[symbol.data.contract].consumers:
        if symbol.kind == "stub" and consumer.name == symbol.also:
            yield from (
                replace(symbol.data, steps=consumer.reads.facts[f].path.steps)
                for f in consumer.needs
            )


def _read(flow: Flow, node: cst.CSTNode, data: Data) -> FieldRead:
    position = flow.sources.position(node)
    contract, path = flow.symbols.contracts[data.contract], FieldPath(data.steps)
    marks: set[str] = set()
    for version in (v for v in contract.versions.values() if data.version in (None, v.name)):
        marks.add(version.tier(path))
        marks.update("deprecated" for note in version.notes_over(path) if note.deprecated)
        if data.version and not data.steps and version.status != "supported":
            marks.add(version.status)
    return FieldRead(
        position.file,
        position.line,
        contract.name,
        data.version or "any",
        str(path),
        tuple(sorted(marks - {"stable"})),
    )


def differences(contract: Contract, found: list[FieldRead]) -> Iterator[str]:
    """Where the code and the contract's `consumers` disagree, for a contract that the code uses."""
    own = [read for read in found if read.contract == contract.name]
    for version in contract.versions.values() if own else ():
        uses = [read for read in own if read.version == version.name]
        consumers = [consumer for consumer in contract.consumers if consumer.reads is version]
        subject = f"{contract.name} {version.name}"
        if uses and not consumers:
            yield f"{uses[0].place}: the code reads {subject}, and no consumer is listed for it"
            continue
        needed = {version.facts[fact].path for consumer in consumers for fact in consumer.needs}
        paths = {FieldPath.parse(read.field): read for read in reversed(uses) if read.field}
        for path, read in sorted(paths.items(), key=lambda item: item[1]):
            if not any(_overlap(version.copies.get(path, path), need) for need in needed):
                yield f"{read.place}: the code reads {path} of {subject}, which no consumer needs"
        for consumer in consumers:
            unread = [
                fact
                for fact in consumer.needs
                if not any(
                    _overlap(version.copies.get(path, path), version.facts[fact].path)
                    for path in paths
                )
            ]
            listed = f"{consumer.position}: {consumer.name}"
            if not uses:
                yield f"{listed} reads {subject}, and the scanned code does not"
            elif unread:
                yield f"{listed} needs {', '.join(unread)}, which the scanned code does not read"


def _overlap(one: FieldPath, other: FieldPath) -> bool:
    return are_nested(one.steps, other.steps)
