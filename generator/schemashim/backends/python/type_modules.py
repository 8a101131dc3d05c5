"""A version's modules of models and TypedDicts, which define its new types and import the rest."""

import keyword
import re
from dataclasses import dataclass

from schemashim.backends.python.annotations import annotation
from schemashim.backends.python.models import field_hints, model_class, value_class
from schemashim.backends.python.syntax import Code, block
from schemashim.backends.templates import fill
from schemashim.ir.program import Program, Version
from schemashim.ir.types import Reference, Type, referred
from schemashim.source.memo import Memo

_USED_IN_ANNOTATIONS = {
    "bool",
    "dict",
    "float",
    "int",
    "list",
    "str",
    "Any",
    "Literal",
    "NotRequired",
}


@dataclass(frozen=True)
class _Members:
    """What one module of a version holds."""

    everything_from: str | None
    """The earlier version's identifier, if all of its types are this version's too."""
    types: dict[str, Type]
    """The others by name, in the order in which they are written."""


class TypeModules:
    """Each type has one place in its module, where it is defined or named as an earlier one.

    So a changed type changes only its own lines, and git can merge changes to its neighbours.
    """

    def __init__(self, program: Program, memo: Memo) -> None:
        self._hints = field_hints((one for one in program.types if one.is_parsed), memo)
        self._program = program
        self._types = {Reference(one.version, one.name): one for one in program.types}
        self._new: dict[str, list[Type]] = {}
        for one in program.types:
            self._new.setdefault(one.version, []).append(one)

    def files(self, version: Version, earlier: Version | None) -> dict[str, str]:
        return {
            "models.py": self._models(version, earlier),
            "dicts.py": self._dicts(version, earlier),
        }

    def _models(self, version: Version, earlier: Version | None) -> str:
        members = self._members(version, earlier, models=True)
        new = [one for one in members.types.values() if one.version == version.name]
        classes = {one.name: self._class(one, version) for one in new}
        roots = {component: Code(name) for component, name in version.roots.items()}
        is_the_same = earlier and (earlier.roots, earlier.types) == (version.roots, version.types)
        return fill(
            "version/models.py",
            program=self._program,
            version=version,
            everything_from=members.everything_from,
            sources=self._sources(members, version),
            has_classes=bool(classes),
            statements=[
                classes.get(name) or f"{name} = {self._spelt(one, version)}"
                for name, one in members.types.items()
            ],
            pointers={Code(one.name): list(one.pointers) for one in new if one.pointers},
            roots=None if is_the_same else roots,
        )

    def _class(self, one: Type, version: Version) -> str:
        if one.is_value:
            return value_class(one)
        hints = self._hints[Reference(one.version, one.name)]
        if one.base is None:
            return model_class(one, hints, "Model", ())
        base = self._types[one.base]
        return model_class(one, hints, self._spelt(base, version), base.fields)

    def _dicts(self, version: Version, earlier: Version | None) -> str:
        members = self._members(version, earlier, models=False)
        pending = set(members.types)
        statements = []
        for name, one in members.types.items():
            if one.version == version.name:
                base = self._spelt(self._types[one.base], version) if one.base else None
                statements.append(_typed_dict(one, base, pending))
            else:
                statements.append(f"{name}Dict = {self._spelt(one, version)}Dict")
            pending.remove(name)
        return fill(
            "version/dicts.py",
            program=self._program,
            everything_from=members.everything_from,
            sources=self._sources(members, version),
            statements=statements,
        )

    def _members(self, version: Version, earlier: Version | None, *, models: bool) -> _Members:
        def named(of: Version) -> dict[str, Type]:
            return {name: self._types[at] for name, at in of.types.items()}

        def wanted(types: dict[str, Type]) -> dict[str, Type]:
            return {name: one for name, one in types.items() if one.is_parsed or not models}

        own = wanted(named(version) | {one.name: one for one in self._new.get(version.name, [])})
        everything_from = None
        if earlier:
            # The payload's name holds its version, so a later version cannot reuse that name.
            root = earlier.roots.get("")
            before = wanted(named(earlier))
            lasting = {name: one for name, one in before.items() if not (root and root in name)}
            if lasting and all(own.get(name) is one for name, one in lasting.items()):
                everything_from = earlier.identifier
                own = {name: one for name, one in own.items() if name not in lasting}
        # Python evaluates bases and the types of values at once, so they come first and last.
        order = sorted(own, key=lambda name: (own[name].is_value, bool(own[name].pointers), name))
        return _Members(everything_from, {name: own[name] for name in order})

    def _sources(self, members: _Members, version: Version) -> list[str]:
        """The identifiers of the other versions whose types the module names."""
        types = members.types.values()
        names = {one.version for one in types}
        names |= {one.base.version for one in types if one.base and one.version == version.name}
        return sorted(self._program.versions[name].identifier for name in names - {version.name})

    def _spelt(self, one: Type, version: Version) -> str:
        """How a module of the version refers to the type."""
        if one.version == version.name:
            return one.name
        return f"_{self._program.versions[one.version].identifier}.{one.name}"


def _typed_dict(one: Type, parent: str | None, pending: set[str]) -> str:
    """`pending` has the types that are not defined yet, whose names need quotes."""
    hints = {}
    for field in one.fields:
        hint = annotation(field.outline, lambda name: f"{name}Dict")
        hint = hint if pending.isdisjoint(referred(field.outline)) else repr(hint)
        hints[field.key] = hint if field.required else f"NotRequired[{hint}]"
    name, base = f"{one.name}Dict", parent and f"{parent}Dict"
    if one.is_value:
        return f"{name}: TypeAlias = {hints['root']}"
    if all(map(_fits_class_syntax, hints)):
        return block(
            f"class {name}({base or 'TypedDict'})",
            [f"{key}: {hint}" for key, hint in hints.items()] or ["pass"],
        )
    own = f"_{name}" if base else name
    members = ", ".join(f"{key!r}: {hint}" for key, hint in hints.items())
    functional = f"{own} = TypedDict({own!r}, {{{members}}})"
    return f"{functional}\n\n\nclass {name}({base}, {own}):\n    pass" if base else functional


def _fits_class_syntax(key: str) -> bool:
    is_name = re.fullmatch(r"(?!__)[A-Za-z_][A-Za-z0-9_]*(?<!Dict)", key) and not keyword.iskeyword(
        key
    )
    return bool(is_name) and key not in _USED_IN_ANNOTATIONS
