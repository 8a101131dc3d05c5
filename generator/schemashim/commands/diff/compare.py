"""Every contract of the base commit against today's."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from schemashim.commands.diff.consumers import client_verdicts, mend_for, schema_verdicts
from schemashim.commands.diff.git import Commit
from schemashim.commands.diff.serving import Routes
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.compiler.project import deep_schemas_refused
from schemashim.contract.loading import load_contract
from schemashim.contract.model import Consumer, Contract, Version
from schemashim.runtime.values import ABSENT
from schemashim.schema.proofs import essence
from schemashim.source.files import Files, WorkingTree
from schemashim.source.findings import Finding, Findings, WrongCall
from schemashim.source.layout import CONTRACT_FILE


def verdicts_since(reference: str, specs: Path) -> list[Verdict]:
    with closing(Commit(reference, specs)) as base:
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
        contract = load_contract(files, folder, findings, keeps_unread=True)
    return contract, [finding for finding in findings if finding.code != "warning"]


def _verdicts(base: Commit, earlier: Path, folder: Path) -> Iterator[Verdict]:
    before, old_faults = _load(base, earlier)
    exists = WorkingTree().exists(folder / CONTRACT_FILE)
    now, faults = _load(WorkingTree(), folder) if exists else (None, [])
    found = []
    if before is None or before.unusable_versions or before.unusable_consumers:
        found.append(_unreadable(Subject(folder.name, "any"), base.name, old_faults, now))
    if before is not None:
        routes = Routes(before, now) if now else None
        # An API has clients that no contract lists.
        unlisted = _stand_ins(before) if before.api or not before.consumers else []
        for consumer in [*before.consumers, *unlisted]:
            name = consumer.reads.name
            subject = Subject(
                folder.name, consumer.name, name, mend_for(now, name) if now else None
            )
            if not exists:
                mend = "Keep it until its consumers have gone."
                found.append(
                    subject.unsafe(
                        "breaks",
                        "contract",
                        "The contract is removed.",
                        mend=mend,
                        position=consumer.position,
                    )
                )
            elif not (now and routes) or name in now.unusable_versions:
                found.append(_unreadable(subject, None, faults, now))
            else:
                found += _judged(subject, consumer, routes)
    # A contract that is removed can only have accepted that beforehand.
    deciding = now if exists else before
    accepted = deciding.accepted if deciding else {}
    return (replace(one, accepted=accepted.get(one.id or "")) for one in found)


def _stand_ins(contract: Contract) -> list[Consumer]:
    who = "client" if contract.api else "reader"

    def public(version: Version) -> tuple[str, ...]:
        return tuple(f for f, note in version.facts.items() if version.tier(note.path) != "private")

    return [
        Consumer(f"{who} of {name}", version.position, version, None, public(version))
        for name, version in contract.versions.items()
    ]


def _unreadable(
    subject: Subject, commit: str | None, faults: list[Finding], now: Contract | None
) -> Verdict:
    """It may hide any break, so its id holds for these schemas alone."""
    fault, when = faults[0], "at the base commit" if commit else "now"
    reason = f"The contract cannot be read {when}: {fault.position}: {fault.message}."
    schemas = [essence(one.schema.document) for one in now.versions.values()] if now else []
    detail = [commit, [one.message for one in faults], schemas]
    return subject.unsafe(
        "unknown", "unreadable", reason, detail, mend=fault.mend, position=fault.position
    )


def _judged(subject: Subject, consumer: Consumer, routes: Routes) -> list[Verdict]:
    before, now, name = routes.before, routes.now, consumer.reads.name
    version = now.versions.get(name)
    if consumer.reads.retired:
        return [subject.safe(f"Version {name} was retired already.")]
    if version is None or version.retired:
        reason = f"Version {name} is {'retired' if version else 'removed'}."
        first = "Move this consumer to another version in an earlier change. Until then:"
        mend, position = f"{first} {subject.mend}", (version or consumer.reads).position
        return [subject.unsafe("breaks", "version", reason, mend=mend, position=position)]
    found = []
    if now.envelope != before.envelope:
        reason = f"Responses {'gain' if now.envelope else 'lose'} their envelope."
        found.append(subject.unsafe("breaks", "envelope", reason, mend="Start a new contract."))
    is_request = now.role == "request"
    if consumer.reads.api and not consumer.type:
        found += client_verdicts(subject, consumer, version)
    else:
        outputs = (output for case in before.cases for output in case.spec.outputs.values())
        examples = [o.payload for o in outputs if o.version == name and o.payload is not ABSENT]
        found += schema_verdicts(subject, consumer, version, is_request, examples)
    # What has no line of its own, such as a fact or the envelope, is shown at the version.
    found = [replace(one, position=one.position or version.position) for one in found]
    found += routes.verdicts(subject, consumer.type)
    fine = (
        f"Version {name} accepts every request that it did."
        if is_request
        else f"Each operation of version {name} works as it did."
        if now.api and not consumer.type
        else f"It accepts every payload that version {name} now allows."
    )
    return sorted(found, key=lambda one: one.verdict) or [subject.safe(fine)]
