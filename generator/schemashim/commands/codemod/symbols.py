"""The names of the generated package, and the fields behind the attributes of its models."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Literal

from schemashim.backends.python.attributes import attribute_names
from schemashim.backends.python.stubs import stub_names
from schemashim.commands.codemod.values import Data
from schemashim.compiler.project import Compiled
from schemashim.contract.model import Contract, Version
from schemashim.runtime.paths import Steps
from schemashim.schema.places import fields
from schemashim.schema.shape import Shape

Kind = Literal["parser", "type", "module", "adapter", "adapt", "reader", "stub", "other"]


@dataclass(frozen=True)
class Symbol:
    kind: Kind
    data: Data
    """The payload type that the symbol returns or names."""
    also: str | None = None
    """An adapter's source version, or a stub's consumer."""


class Symbols:
    def __init__(self, package: str, planned: list[Compiled]) -> None:
        self.package = package
        planned = [one for one in planned if not one.contract.api]
        self._planned = {one.contract.name: one for one in planned}
        self.contracts = {one.contract.name: one.contract for one in planned}
        self._by_module = {one.contract.module: one.contract for one in planned}
        self._classes: dict[tuple[str, str], dict[str, Steps]] = {}
        self.find = cache(self._find)
        self.names = cache(self._names)

    def may_have(self, owner: str, name: str) -> bool:
        """Whether an attribute can be followed. On generated code, it must be a known symbol."""
        symbol = self.find(owner)
        return not symbol or symbol.kind == "module" or self.find(f"{owner}.{name}") is not None

    def can_make(self, dotted: str, version: Version) -> bool:
        """Whether code that holds this name can make a payload of the version with it."""
        if symbol := self.find(dotted):
            return symbol.data.version is not None and self.version(symbol.data) is version
        rest = (self.contract_of(dotted) or (None, [dotted.rpartition(".")[2]]))[1]
        return rest in ([], [self.package]) or rest[0] == version.identifier

    def contract_of(self, dotted: str) -> tuple[Contract, list[str]] | None:
        """The contract that a name lies in, and the rest of the name."""
        parts = dotted.split(".")
        for index, (package, module) in enumerate(pairwise(parts)):
            if package == self.package and module in self._by_module:
                return self._by_module[module], parts[index + 2 :]
        return None

    def _find(self, dotted: str) -> Symbol | None:
        contract, rest = self.contract_of(dotted) or (None, [])
        if contract is None or not rest:
            return None
        name, last = contract.name, rest[-1]
        if last in ("model_validate", "model_validate_json"):
            owner = self.find(dotted.rpartition(".")[0])
            return Symbol("parser", owner.data) if owner and owner.kind == "type" else None
        if rest == ["Reader()", "read"]:
            return Symbol("parser", Data(name, None, "model"))
        if rest in (["adapt_all"], ["adapt_json"], ["restore"], ["respond"], ["json_schema"]):
            return Symbol("other", Data(name, None, "dict"))
        if rest[:-1] == ["consumers"]:
            identifiers = (version.identifier for version in contract.versions.values())
            names, _ = stub_names(identifiers, (one.name for one in contract.consumers))
            stubs = (one for one in contract.consumers if names[one.name] == last)
            return next(
                (Symbol("stub", Data(name, c.reads.name, "model"), c.name) for c in stubs), None
            )
        general: dict[str, Symbol] = {
            "parse": Symbol("parser", Data(name, None, "model")),
            "check": Symbol("parser", Data(name, None, "dict")),
            "adapt": Symbol("adapt", Data(name, None, "dict")),
            "Reader": Symbol("reader", Data(name, None, "model")),
        }
        for adapter in self._planned[name].adapters:
            general[adapter.name] = Symbol(
                "adapter", Data(name, adapter.target, "dict"), adapter.source
            )
        found = (
            self._of_version(contract, version, rest) for version in contract.versions.values()
        )
        return general.get(last) or next(filter(None, found), None)

    def _of_version(self, contract: Contract, version: Version, rest: list[str]) -> Symbol | None:
        model, plain = (
            Data(contract.name, version.name, "model"),
            Data(contract.name, version.name, "dict"),
        )
        own = {
            f"parse_{version.identifier}": Symbol("parser", model),
            f"check_{version.identifier}": Symbol("parser", plain),
            contract.model_name(version): Symbol("type", model),
            f"{contract.model_name(version)}Dict": Symbol("type", plain),
            version.identifier: Symbol("module", model),
        }
        if len(rest) == 3 and rest[0] == version.identifier and rest[1] in ("models", "dicts"):
            is_model = rest[1] == "models"
            steps = self.classes(model).get(rest[2] if is_model else rest[2].removesuffix("Dict"))
            if steps is not None:
                return Symbol("type", replace(model if is_model else plain, steps=steps))
        return own.get(rest[-1])

    def spelling(self, symbol: Symbol, data: Data) -> str | None:
        """Return the name of the corresponding symbol for data of another version."""
        contract, version = self.contracts[data.contract], self.version(data)
        if symbol.kind == "module":
            return version.identifier
        if symbol.kind == "parser":
            return f"{'parse' if data.form == 'model' else 'check'}_{version.identifier}"
        shape = version.schema.root.at(data.steps)
        names = [
            name
            for name, steps in self.classes(data).items()
            if steps == data.steps
            or (shape and data.steps and _same_objects(shape, version.schema.root.at(steps)))
        ]
        name = (
            contract.model_name(version)
            if not data.steps
            else names[0]
            if len(names) == 1
            else None
        )
        return f"{name}Dict" if name and data.form == "dict" else name

    def classes(self, data: Data) -> dict[str, Steps]:
        """The first path of each model class of the data's version."""
        key = data.contract, str(data.version)
        if key not in self._classes:
            version = self.version(data)
            outline = self._planned[data.contract].outlines[version.name]
            found = self._classes[key] = {outline.roots[""]: ()}
            for steps, shape in [((), version.schema.root), *fields(version.schema.root)]:
                for name in filter(None, map(outline.name_of, shape.variants)):
                    found.setdefault(name, steps)
        return self._classes[key]

    def version(self, data: Data) -> Version:
        return self.contracts[data.contract].versions[str(data.version)]

    def shapes(self, data: Data) -> list[Shape]:
        """The data's shape in its version or, where the marker decides, in each that has it."""
        versions = self.contracts[data.contract].versions.values()
        found = (v.schema.root.at(data.steps) for v in versions if data.version in (None, v.name))
        return list(filter(None, found))

    def _names(self, data: Data) -> dict[str, str]:
        """How code spells each declared key of the data: as an attribute, or as it is."""
        variants = (variant for shape in self.shapes(data) for variant in shape.of_kind("object"))
        pairs = (
            pair for variant in variants for pair in attribute_names(variant.properties).items()
        )
        return {key: name if data.form == "model" else key for key, name in pairs}

    def collection(self, data: Data) -> str | None:
        """`array`, or `object` for a map, where the data is nothing else."""
        kinds = {kind for shape in self.shapes(data) for kind in shape.kinds} - {"null"}
        return min(kinds) if kinds in ({"array"}, {"object"}) and not self.names(data) else None


def _same_objects(one: Shape, other: Shape | None) -> bool:
    return other is not None and one.of_kind("object") == other.of_kind("object")
