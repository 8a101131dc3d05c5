"""Writes the rules that are certain, and the others as comments or as marked guesses."""

import codecs
import json
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from schemashim.commands.draft import kubernetes
from schemashim.commands.draft.answering import answer
from schemashim.commands.draft.editing import Item, with_items
from schemashim.commands.draft.intake import Intake, take_in
from schemashim.commands.draft.staging import Staged
from schemashim.commands.draft.trial import Trial
from schemashim.commands.draft.wording import Additions, Writer, without_questions
from schemashim.compiler.checks.guesses import scalar
from schemashim.compiler.project import compile_contract, deep_schemas_refused
from schemashim.contract.loading import load_contract
from schemashim.contract.model import Contract
from schemashim.output.safe_files import write_all
from schemashim.source.documents import read_document, read_text
from schemashim.source.files import normalized
from schemashim.source.findings import Finding, Findings, Position, Refused, WrongCall
from schemashim.source.layout import CONTRACT_FILE, contract_folders


@dataclass(kw_only=True)
class Draft(Additions):
    path: Path
    refusals: list[Finding] = field(default_factory=list)
    """With `accept`, what `generate` still refuses."""


def draft(
    specs: Path, name: str, references: list[str], dialect: str | None, *, accept: bool = False
) -> Draft:
    """Start or update one contract. With `accept`, the suggestions are taken."""
    if not name or Path(name).name != name or name.startswith("."):
        raise WrongCall(f"{name!r} is not the name of a folder under {specs}.")
    return _saved([_Drafter(specs / name, accept).run(references, dialect)])[0]


def draft_all(specs: Path, *, accept: bool = False) -> list[Draft]:
    """Update every contract, or none if one is refused."""
    return _saved([_Drafter(folder, accept).run([], None) for folder in contract_folders(specs)])


def _saved(drafters: "list[_Drafter]") -> list[Draft]:
    contents = {path: content for one in drafters for path, content in one.changes().items()}
    for path in contents:
        path.parent.mkdir(parents=True, exist_ok=True)
    write_all(contents)
    return [one.draft for one in drafters]


class _Drafter:
    def __init__(self, folder: Path, accept: bool) -> None:
        self._path = path = normalized(folder / CONTRACT_FILE)
        self._position = Position(path.as_posix())
        self._accept = accept
        self._files = Staged()
        self._original = path.read_bytes() if path.exists() else b""
        self._text = (
            read_text(self._files, path, "invalid_spec", self._position) if self._original else ""
        )
        self._is_undecided = without_questions(self._text) != self._text
        self._is_complete = False
        self.draft = Draft(path=path)

    def run(self, references: list[str], dialect: str | None) -> "_Drafter":
        if not self._text and not references:
            raise WrongCall(f"There is no {self._path}. Name the schema files to start it from.")
        original, findings = self._text, Findings()
        with deep_schemas_refused(self._path.parent, findings):
            try:
                self._edit(references, dialect)
            except Refused as refused:
                findings.extend(map(self._files.at_original, refused.findings))
                # Lines have shifted since, so a fault of the file itself is told as it stands.
                if original and self._text != original:
                    self._text = original
                    self._load()
        findings.raise_if_refusing()
        return self

    def _edit(self, references: list[str], dialect: str | None) -> None:
        if self._accept:
            self._text = without_questions(self._text)
        if references:
            self._add_versions(references, dialect)
        self._add_mappings()
        while self._add_rules() and self._accept:
            pass
        # What a person wrote, such as a case, can be refused for more than missing rules.
        if self._accept and (self._original or not self._is_complete):
            compile_contract(self._load(), findings := Findings())
            self.draft.refusals = [one for one in findings if one.code != "warning"]

    def changes(self) -> dict[Path, bytes]:
        text = self._text.replace("\n", "\r\n") if b"\r\n" in self._original else self._text
        content = text.encode(
            "utf-8-sig" if self._original.startswith(codecs.BOM_UTF8) else "utf-8"
        )
        contents = self._files.contents | {self._path: content}
        return {} if contents == {self._path: self._original} else contents

    def _load(self) -> Contract:
        self._files.contents[self._path] = self._text.encode()
        findings = Findings()
        contract = load_contract(self._files, self._path.parent, findings)
        findings.raise_if_refusing()
        assert contract is not None
        return contract

    def _data(self) -> Any:
        self._files.contents[self._path] = self._text.encode()
        return read_document(self._files, self._path, "invalid_spec", self._position).data

    def _add_versions(self, references: list[str], dialect: str | None) -> None:
        contract = self._load() if self._text else None
        if contract and dialect and dialect != contract.dialect:
            message = f"Set `dialect: {dialect}` in {self._path}, where it holds for every version."
            raise WrongCall(message)
        intake = take_in(references, self._files, self._path.parent, dialect, contract)
        self._text = self._text or _header(intake, dialect)
        items = []
        for name, version in intake.versions.items():
            lines = [f"{'openapi' if intake.is_api else 'schema'}: {scalar(version.reference)}"]
            if version.marker is not None:
                lines.append(f"marker: {json.dumps(version.marker)}")
            head = f"{json.dumps(name)}:"
            items.append(
                Item([head, *(f"  {one}" for one in lines)], f"{head} {{{', '.join(lines)}}}")
            )
        self._text = with_items(self._text, ("versions",), items, in_list=False)

    def _add_mappings(self) -> None:
        """Each version that no mapping names is joined to the one before it."""
        try:
            data = self._data()
            mappings = data.get("mappings") or ()
            named = {getattr(m[side], "text", m[side]) for m in mappings for side in ("old", "new")}
            pairs = [
                map(json.dumps, pair)
                for pair in pairwise(data["versions"].keys())
                if pair[1] not in named
            ]
            is_webhook = data.get("stash") and "kubernetes" in (data.get("integrations") or ())
        except (AttributeError, LookupError, TypeError):
            return  # Loading says what is wrong with it.
        options = kubernetes.MAPPING_OPTIONS if is_webhook else ()
        entries = ([f"old: {old}", f"new: {new}", *options] for old, new in pairs)
        items = [Item(lines, f"{{{', '.join(lines)}}}") for lines in entries]
        self._text = with_items(self._text, ("mappings",), items, in_list=True)

    def _add_rules(self) -> bool:
        """Whether they change a schema, so that every mapping needs another look."""
        contract = self._load()
        written = [one.get("rules") or [] for one in self._data().get("mappings") or ()]
        skipped: dict[str, str] = {}
        while True:
            found = [
                answer(Trial(contract, mapping), rules, is_undecided=self._is_undecided)
                for mapping, rules in zip(contract.mappings, written, strict=True)
            ]
            more = {name: why for one in found for name, why in one.skipped.items()}
            if not (contract.api and more.keys() - skipped):
                break
            skipped |= more
            api = contract.api.model_copy(update={"skip": [*contract.api.skip, *more]})
            contract = replace(contract, api=api)
        writer = Writer(self._text, self.draft, accept=self._accept)
        for index, answers in enumerate(found):
            writer.add_rules(index, answers)
        writer.add_skips(skipped)
        before, self._text = self._text, writer.editor.result()
        self._data()  # Nothing is saved that is not YAML.
        self._is_complete = all(one.is_complete for one in found)
        return self._text != before and any(one.narrows_schemas for one in found)


def _header(intake: Intake, dialect: str | None) -> str:
    fields = ", ".join(scalar(str(field)) for field in intake.version_fields)
    fields = f"[{fields}]" if len(intake.version_fields) > 1 else fields
    lines = ["api:", "  header: Schema-Version"] if intake.is_api else []
    if fields:
        lines.append(f"version_field: {fields}")
    if dialect:
        lines.append(f"dialect: {dialect}")
    if intake.is_custom_resource:
        lines += kubernetes.HEADER
    return "\n".join([*lines, "", "versions:\n"]).lstrip()
