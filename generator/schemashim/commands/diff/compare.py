"""Every contract of the base commit against today's."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from schemashim.commands.diff.git import Commit
from schemashim.commands.diff.serving import doubt_about_serving
from schemashim.commands.diff.verdicts import Verdict, judge_consumer
from schemashim.compiler.project import deep_schemas_refused
from schemashim.contract.loading import load_contract
from schemashim.contract.model import Consumer, Contract
from schemashim.core.values import ABSENT
from schemashim.source.files import Files, WorkingTree
from schemashim.source.findings import Finding, Findings, WrongCall
from schemashim.source.layout import CONTRACT_FILE


def verdicts_since(reference: str, specs: Path) -> list[Verdict]:
    # hypothesis, which the search may call on, would leave a folder in the user's repository.
    with closing(Commit(reference, specs)) as base, TemporaryDirectory() as scratch:
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
        folders = _folders_at(base, specs)
        if not folders and not any(specs.glob(f"*/{CONTRACT_FILE}")):
            raise WrongCall(f"There are no contracts under {specs}, now or at {reference}.")
        return [
            verdict
            for name in sorted(folders)
            for verdict in _verdicts(base, folders[name], specs / name)
        ]


def _folders_at(base: Commit, specs: Path) -> dict[str, Path]:
    """Where each contract was: under the specs, behind a link there, or before the specs moved."""
    files = (path for path in base.under(specs) if path.name == CONTRACT_FILE)
    folders = {path.parent.name: path.parent for path in files if path.parent.parent == specs}
    today = {path.parent.name for path in specs.glob(f"*/{CONTRACT_FILE}")}
    folders |= {name: specs / name for name in today if base.exists(specs / name / CONTRACT_FILE)}
    gone = (
        path for path in base.under(base.top) if path.name == CONTRACT_FILE and not path.exists()
    )
    return {path.parent.name: path.parent for path in gone if path.parent.name in today} | folders


def _load(files: Files, folder: Path) -> tuple[Contract | None, list[Finding]]:
    findings, contract = Findings(), None
    with deep_schemas_refused(folder, findings):
        contract = load_contract(files, folder, findings)
    return contract, [finding for finding in findings if finding.code != "warning"]


def _verdicts(base: Files, earlier: Path, folder: Path) -> Iterator[Verdict]:
    def unknown(consumer: str, when: str, faults: list[Finding]) -> Verdict:
        fault = faults[0]
        reason = f"The contract cannot be read {when}: {fault.position}: {fault.message}."
        return Verdict(folder.name, consumer, "unknown", reason, mend=fault.mend)

    before, old_faults = _load(base, earlier)
    if before is None or before.unusable_versions or before.unusable_consumers:
        yield unknown("any", "at the base commit", old_faults)
    if before is None:
        return
    consumers = before.consumers or [
        Consumer(f"reader of {name}", version.position, version, None, tuple(version.facts))
        for name, version in before.versions.items()
    ]
    if not WorkingTree().exists(folder / CONTRACT_FILE):
        mend = "Keep it until its consumers have gone."
        yield from (
            Verdict(folder.name, c.name, "breaks", "The contract is removed.", mend=mend)
            for c in consumers
        )
        return
    now, faults = _load(WorkingTree(), folder)
    for consumer in consumers:
        name = consumer.reads.name
        outputs = (output for case in before.cases for output in case.spec.outputs.values())
        examples = [
            one.payload for one in outputs if one.version == name and one.payload is not ABSENT
        ]
        if now is None or (name in now.unusable_versions and name not in now.versions):
            yield unknown(consumer.name, "now", faults)
            continue
        if now.envelope != before.envelope:
            reason = f"Responses {'gain' if now.envelope else 'lose'} their envelope."
            yield Verdict(
                folder.name, consumer.name, "breaks", reason, mend="Start a new contract."
            )
            continue
        verdict = judge_consumer(consumer, now, examples)
        if verdict.verdict != "safe":
            yield verdict
        elif name in now.unusable_versions:
            yield unknown(consumer.name, "now", faults)
        else:
            yield doubt_about_serving(consumer, before, now) or verdict
