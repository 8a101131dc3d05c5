"""Test vectors: payloads, each with what the Python code makes of it, for both languages' tests."""

import importlib
import json
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from schemashim import runtime
from schemashim.backends.python.stubs import stubs_of
from schemashim.backends.python.syntax import RUNTIME
from schemashim.backends.typescript.stubs import Stubs
from schemashim.backends.typescript.syntax import MAX_SAFE_INTEGER
from schemashim.ir.program import Program, Version
from schemashim.runtime.values import ABSENT, Object, mapped
from schemashim.testing.parsers import damaged
from schemashim.testing.sampler import Sampler
from schemashim.testing.vectors import Answers

_SEEDED = 4
_MAX_TYPES = 12
"""Of an API, for each version."""
_MAX_STEPS = 2000
_MAX_LENGTH = 20_000
_NO_HOOKS = "def __getattr__(name):\n    return _needs_hook if name[:2] != '__' else None"


class _NeedsHook(BaseException):
    """No `Exception`, which an adapter would take for the hook's rejection."""


def _needs_hook(*_: object) -> None:
    raise _NeedsHook


class _Importer(MetaPathFinder, Loader):
    """Imports generated code from memory, on the toolkit's own runtime and without the hooks."""

    def __init__(self, files: dict[str, str]) -> None:
        self.alias = f"schemashim_vectors_{uuid.uuid4().hex}"
        self._files = files | {"hooks.py": _NO_HOOKS}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] != self.alias:
            return None
        return ModuleSpec(name, self, is_package=f"{_stem(name)}.py" not in self._files)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if shared := name.partition(f".{RUNTIME}.")[2]:
            original = importlib.import_module(f"{runtime.__name__}.{shared}")
            vars(module)["__getattr__"] = original.__getattribute__
        elif name.count(".") > 1:
            vars(module)["_needs_hook"] = _needs_hook
            source = self._files.get(f"{_stem(name)}.py", "")
            exec(source, vars(module))  # noqa: S102 - It is our code, never the user's.


def _stem(module: str) -> str:
    return "/".join(module.split(".")[2:])


@contextmanager
def _imported(files: dict[str, str]) -> Iterator[str]:
    importer = _Importer(files)
    sys.meta_path.insert(0, importer)
    try:
        yield f"{importer.alias}.contract"
    finally:
        sys.meta_path.remove(importer)
        for name in [name for name in sys.modules if name.startswith(importer.alias)]:
            del sys.modules[name]


def vectors_text(program: Program, python_files: dict[str, str]) -> str:
    """JSON with a line for each vector. Calls that need a hook or a large integer are left out."""
    lines, stubs = [], _stubs(program)
    with _imported(python_files) as package:
        contract = importlib.import_module(f"{package}.routes").CONTRACT
        answers = Answers(contract, importlib.import_module(f"{package}.consumers"), stubs)
        for vector in _vectors(program):
            calls = []
            for call in vector["calls"]:
                with suppress(_NeedsHook):
                    calls.append(answers.of(vector, call))
            lines.append(json.dumps(vector | {"calls": [*filter(_is_portable, calls)]}))
    return f'{{"stubs": {json.dumps(stubs)}, "vectors": [\n' + ",\n".join(lines) + "\n]}\n"


def _stubs(program: Program) -> Object:
    """Each consumer's function in each language, and the attributes of its facts in Python."""
    typescript = Stubs(program).functions
    return {
        one.consumer.name: {
            "python": one.function,
            "typescript": typescript[one.consumer.name],
            "facts": {fact: own.attribute for fact, own in one.facts.items()},
        }
        for one in stubs_of(program)
    }


def _is_portable(value: Any) -> bool:
    scalars: list[Any] = []
    mapped(value, scalars.append)
    return not any(type(one) in (int, float) and abs(one) > MAX_SAFE_INTEGER for one in scalars)


def _vectors(program: Program) -> Iterator[Object]:
    schemas = {name: one for adapter in program.adapters for name, one in adapter.params.items()}
    drawn = {name: _sampler(schema).sample(1) for name, schema in schemas.items()}
    params = {name: value for name, value in drawn.items() if value is not ABSENT}
    for name, version, kind, payload, given in _payloads(program):
        # JavaScript writes 1.0 as 1.
        payload = mapped(payload, lambda v: int(v) if type(v) is float and v.is_integer() else v)
        if not _is_portable([payload, params | given]) or len(json.dumps(payload)) > _MAX_LENGTH:
            continue
        calls: list[Object] = [{"call": "check"}]
        calls += [
            {"call": "adapt", "to": a.target} for a in program.adapters if a.source == version
        ]
        calls += [
            {"call": "read", "consumer": consumer.name}
            for consumer in program.consumers
            if consumer.type == kind and (consumer.reads == version or name.startswith("case "))
        ]
        options = {"type": kind, "params": params | given}
        vector = {"name": name, "source": version} | {k: v for k, v in options.items() if v}
        yield vector | {"payload": payload, "calls": calls}


def _payloads(program: Program) -> Iterator[tuple[str, str, str, Any, Object]]:
    """The name, version, type, data and parameters of each."""
    for case in program.cases:
        for one in case.outputs:
            if one.payload is not ABSENT:
                yield f"case {case.name} {one.name}", one.version, one.type, one.payload, one.params
    seeded = {name: [*_seeded(program, one)] for name, one in program.versions.items()}
    for version, found in seeded.items():
        for index, (kind, payload) in enumerate(found, 1):
            yield f"seeded {version} {index}", version, kind, payload, {}
    for control in program.tests.controls:
        whole = (data for kind, data in seeded[control.version] if not kind)
        if (payload := damaged(whole, control.damage, control.path)) is not ABSENT:
            name = f"control {control.version} {control.damage} {control.path}"
            yield name, control.version, "", payload, {}
    for version, other in program.tests.neighbours:
        for kind, payload in seeded[other][:1]:
            yield f"control {version} given {other}", version, kind, payload, {}


def _sampler(schema: Object) -> Sampler:
    sampler = Sampler(schema, use_examples=True, search=False)
    sampler.max_steps = _MAX_STEPS
    return sampler


def _seeded(program: Program, version: Version) -> Iterator[tuple[str, Any]]:
    if not program.api:
        yield from (("", payload) for payload in _sampler(version.schema).samples(_SEEDED))
        return
    own = (adapter for adapter in program.adapters if adapter.source == version.name)
    changed = [name for adapter in own for name, root in adapter.roots.items() if root.function]
    sampler, types = _sampler(version.schema), version.schema["properties"]
    for name in [*dict.fromkeys([*changed, *types])][:_MAX_TYPES]:
        if (payload := sampler.sample(0.7, [types[name]])) is not ABSENT:
            yield name, payload
