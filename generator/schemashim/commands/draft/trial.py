"""Compiles one mapping in memory, with rules that are not in its file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from schemashim.compiler.mappings import CompiledMapping, compile_mapping
from schemashim.compiler.outline import Outline
from schemashim.contract.cursor import Cursor
from schemashim.contract.model import Contract, Mapping, Rule, Version
from schemashim.contract.rules import RuleReader
from schemashim.contract.spec import MappingSpec
from schemashim.contract.versions import with_implied_digits
from schemashim.source.documents import SourceDocument
from schemashim.source.findings import Finding, Findings, Position

_NO_FILE = "(drafted)"


class _Rules(SourceDocument):
    """A list of rules, in which the position of each is its index."""

    def position(self, pointer: Sequence[str | int] = (), *, of_key: bool = False) -> Position:
        return Position(_NO_FILE, int(pointer[0]))


def rule_index(position: Position | None) -> int | None:
    """Which of the rules on trial stands at the position."""
    return position.line if position and position.file == _NO_FILE else None


@dataclass(frozen=True)
class Outcome:
    mapping: Mapping
    compiled: CompiledMapping
    refusals: list[Finding]


class Trial:
    def __init__(self, contract: Contract, mapping: Mapping) -> None:
        self.contract = contract
        self.mapping = mapping
        self._hooks = None
        if contract.hooks is not None:
            from schemashim.contract.hooks import signatures  # libcst is slow to import.

            self._hooks = signatures(contract.hooks, contract.folder / "hooks.py")

    def run(self, rules: list[Any]) -> Outcome:
        mapping, findings = self.mapping, Findings()
        old, new = mapping.old, mapping.new
        spec = MappingSpec(old=old.name, new=new.name, direction=mapping.direction)
        header = self.contract.api.header if self.contract.api else ""
        reader = RuleReader(spec, old.schema, new.schema, self._hooks, header)
        reader.read(Cursor(_Rules(Path(_NO_FILE), b"", rules), findings), rules)
        mapping = replace(
            mapping,
            old=_with_digits(old, reader.rules, "old"),
            new=_with_digits(new, reader.rules, "new"),
            rules=tuple(reader.rules),
            type_rules=tuple(reader.type_rules),
            branch_rules=tuple(reader.branch_rules),
            refused_paths=frozenset(reader.refused_paths),
        )
        versions = self.contract.versions | {old.name: mapping.old, new.name: mapping.new}
        contract = replace(self.contract, versions=versions)
        # No code is printed, so the types need no names.
        compiled = compile_mapping(contract, mapping, defaultdict(Outline), findings)
        return Outcome(mapping, compiled, [one for one in findings if one.code != "warning"])


def _with_digits(version: Version, rules: list[Rule], side: str) -> Version:
    schema = with_implied_digits(version.schema, rules, side)
    return version if schema is version.schema else replace(version, schema=schema)
