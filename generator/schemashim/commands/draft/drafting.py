"""Writes the rules that are certain, and the others as comments for a person to decide."""

import codecs
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from schemashim.commands.draft.editing import Item, section, with_items
from schemashim.commands.draft.schemas import take_in
from schemashim.compiler.checks.guesses import scalar
from schemashim.compiler.checks.suggestions import Suggestion
from schemashim.compiler.mappings import Outlines, compile_mapping
from schemashim.compiler.project import deep_schemas_refused
from schemashim.contract.loading import load_contract
from schemashim.contract.model import Contract
from schemashim.output.safe_files import write_all
from schemashim.source.documents import read_text
from schemashim.source.files import WorkingTree, normalized
from schemashim.source.findings import Findings, Position, WrongCall
from schemashim.source.layout import CONTRACT_FILE
from schemashim.source.names import printable

_MAX_ROUNDS = 10


@dataclass
class Draft:
    path: Path
    written: list[str] = field(default_factory=list)
    open_questions: list[Suggestion] = field(default_factory=list)


class _Pending(WorkingTree):
    """The working tree as it will be: nothing is written before all is known to load."""

    def __init__(self) -> None:
        self.contents: dict[Path, bytes] = {}

    def read(self, path: Path) -> bytes:
        return self.contents.get(normalized(path)) or super().read(path)

    def exists(self, path: Path) -> bool:
        return normalized(path) in self.contents or super().exists(path)

    def under(self, folder: Path) -> Iterator[Path]:
        return iter(sorted({*super().under(folder), *self.contents}))


def draft(specs: Path, name: str, references: list[str], dialect: str | None) -> Draft:
    if not name or Path(name).name != name or name.startswith("."):
        raise WrongCall(f"{name!r} is not the name of a folder under {specs}.")
    return _Drafter(normalized(specs / name / CONTRACT_FILE)).run(references, dialect)


class _Drafter:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._files = _Pending()
        self._draft = Draft(path)
        self._original = path.read_bytes() if path.exists() else b""
        self._text = (
            read_text(self._files, path, "invalid_spec", Position(path.as_posix()))
            if self._original
            else ""
        )

    def run(self, references: list[str], dialect: str | None) -> Draft:
        if not self._text and not references:
            raise WrongCall(f"There is no {self._path}. Name the schema files to start it from.")
        if references:
            self._add_versions(references, dialect)
        self._add_mappings()
        # A rule can uncover the next: the second use of a definition shows once the first is ruled.
        for _ in range(_MAX_ROUNDS):
            if not self._add_rules():
                break
        self._load()
        self._save()
        return self._draft

    def _load(self) -> Contract:
        self._files.contents[self._path] = self._text.encode()
        findings = Findings()
        with deep_schemas_refused(self._path.parent, findings):
            contract = load_contract(self._files, self._path.parent, findings)
        findings.raise_if_refusing()
        assert contract is not None
        return contract

    def _add_versions(self, references: list[str], dialect: str | None) -> None:
        contract = self._load() if self._text else None
        known = contract.versions if contract else {}
        intake = take_in(
            references,
            self._path.parent,
            dialect or (contract.dialect if contract else None),
            next(iter(contract.version_fields), None) if contract else None,
        )
        for name in known.keys() & intake.versions.keys():
            declared = next(iter(known[name].schema.origins.values())).source.document.path
            file = self._path.parent / intake.versions[name].partition("#")[0]
            if normalized(declared) != normalized(file):
                raise WrongCall(f"Version {name} has the schema {declared} already. Edit that.")
        for path, content in intake.copies.items():
            if path == self._path or (path.exists() and path.read_bytes() != content):
                raise WrongCall(f"{path} exists, and differs from the schema of that name.")
            if not path.exists():
                self._files.contents[path] = content
        if contract is None:
            header = {
                "version_field": intake.version_field and scalar(str(intake.version_field)),
                "dialect": dialect,
            }
            self._text = (
                "".join(f"{key}: {value}\n" for key, value in header.items() if value)
                + "\nversions:\n"
            )
            self._text = self._text.lstrip()
        elif dialect and dialect != contract.dialect:
            raise WrongCall(
                f"Set `dialect: {dialect}` in {self._path}, where it holds for every version."
            )
        items = [
            Item(
                [f"{json.dumps(name)}:", f"  schema: {scalar(file)}"],
                f"{json.dumps(name)}: {{schema: {scalar(file)}}}",
            )
            for name, file in intake.versions.items()
            if name not in known
        ]
        self._text = with_items(self._text, ("versions",), items, in_list=False)

    def _add_mappings(self) -> None:
        """Each version that no mapping names is joined to the one before it."""
        contract = self._load()
        named = {version.name for m in contract.mappings for version in (m.old, m.new)}
        pairs = [
            (json.dumps(old), json.dumps(new))
            for old, new in pairwise(contract.versions)
            if new not in named
        ]
        items = [
            Item([f"old: {old}", f"new: {new}"], f"{{old: {old}, new: {new}}}")
            for old, new in pairs
        ]
        if items:
            self._text = with_items(self._text, ("mappings",), items, in_list=True)

    def _add_rules(self) -> bool:
        """Whether any rule was certain."""
        contract, count = self._load(), len(self._draft.written)
        self._draft.open_questions = []
        for index, mapping in enumerate(contract.mappings):
            suggestions = {
                s.rule: s
                for s in compile_mapping(
                    contract, mapping, Outlines(contract), Findings()
                ).suggestions
            }.values()
            present = section(self._text, ("mappings", index)) if suggestions else ""
            certain = [one.rule for one in suggestions if not one.condition]
            doubtful = [one for one in suggestions if one.condition]
            items = [Item([rule], rule) for rule in certain]
            items += [
                Item(
                    [one.rule],
                    one.rule,
                    printable(f"Decide: {one.problem}. {one.condition.capitalize()}:"),
                )
                for one in doubtful
                if one.rule not in present
            ]
            if items:
                self._text = with_items(
                    self._text, ("mappings", index, "rules"), items, in_list=True
                )
            self._draft.written += certain
            self._draft.open_questions += doubtful
        return len(self._draft.written) > count

    def _save(self) -> None:
        text = self._text.replace("\n", "\r\n") if b"\r\n" in self._original else self._text
        mark = codecs.BOM_UTF8 if self._original.startswith(codecs.BOM_UTF8) else b""
        contents = self._files.contents | {self._path: mark + text.encode()}
        if contents != {self._path: self._original}:
            for path in contents:
                path.parent.mkdir(parents=True, exist_ok=True)
            write_all(contents)
