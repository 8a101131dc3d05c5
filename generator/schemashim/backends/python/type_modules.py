"""A version's modules of models and TypedDicts, which define its new types and import the rest."""

import keyword
import re
from dataclasses import dataclass

from schemashim.backends.python.annotations import annotation
from schemashim.backends.python.models import model_classes
from schemashim.backends.python.syntax import Code, block
from schemashim.backends.templates import fill
from schemashim.ir.program import Program, Version
from schemashim.ir.types import Reference, Type, referred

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
class _Imports:
    everything_from: str | None
    names: list[tuple[str, str]]
    """Each version's identifier, with a name to import from it."""
    aliases: dict[str, str]


class TypeModules:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._types = {Reference(one.version, one.name): one for one in program.types}
        self._new: dict[str, list[Type]] = {}
        for one in program.types:
            self._new.setdefault(one.version, []).append(one)

    def files(self, version: Version, earlier: Version | None) -> dict[str, str]:
        new = self._new.get(version.name, [])
        parsed = [one for one in new if one.is_parsed]
        inherited = {
            one.name: [field.key for field in self._types[one.base].fields]
            for one in parsed
            if one.base
        }
        is_the_same = earlier and earlier.roots == version.roots and not new
        values = {"program": self._program, "version": version}
        return {
            "models.py": fill(
                "version/models.py",
                imports=self._imports(version, earlier, parsed, models=True),
                classes=model_classes(parsed, inherited),
                pointers={Code(one.name): list(one.pointers) for one in parsed if one.pointers},
                roots=None
                if is_the_same and earlier and earlier.types == version.types
                else {k: Code(v) for k, v in version.roots.items()},
                **values,
            ),
            "dicts.py": fill(
                "version/dicts.py",
                imports=self._imports(version, earlier, new, models=False),
                classes=_typed_dicts(new),
                **values,
            ),
        }

    def _imports(
        self, version: Version, earlier: Version | None, new: list[Type], *, models: bool
    ) -> _Imports:
        def names(of: Version) -> dict[str, Reference]:
            return {
                name: at for name, at in of.types.items() if self._types[at].is_parsed or not models
            }

        wanted = {name: at for name, at in names(version).items() if at.version != version.name}
        # The payload's own name holds its version, so no later version can mean another type by it.
        root = earlier.roots.get("") if earlier else None
        before = (
            {name: at for name, at in names(earlier).items() if not (root and root in name)}
            if earlier
            else {}
        )
        takes_all = (
            earlier and bool(before) and all(wanted.get(name) == at for name, at in before.items())
        )
        missing = {name: at for name, at in wanted.items() if not (takes_all and name in before)}
        bases = {one.base for one in new if one.base and one.base.version != version.name}
        return _Imports(
            earlier.identifier if earlier and takes_all else None,
            sorted(
                {
                    (self._program.versions[at.version].identifier, at.name)
                    for at in [*missing.values(), *bases]
                }
            ),
            {name: at.name for name, at in missing.items() if name != at.name},
        )


def _typed_dicts(types: list[Type]) -> list[str]:
    """Bases come first, and then the types that others use, so that few names need quotes."""
    ordered = [*reversed(types)]
    ordered.sort(key=lambda one: (one.is_value, bool(one.pointers)))
    pending = {one.name for one in types}
    classes = []
    for one in ordered:
        classes.append(_typed_dict(one, pending))
        pending.discard(one.name)
    return classes


def _typed_dict(one: Type, pending: set[str]) -> str:
    hints = {}
    for field in one.fields:
        hint = annotation(field.outline, lambda name: f"{name}Dict")
        hint = hint if pending.isdisjoint(referred(field.outline)) else repr(hint)
        hints[field.key] = hint if field.required else f"NotRequired[{hint}]"
    name, base = f"{one.name}Dict", one.base and f"{one.base.name}Dict"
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
