"""Earlier builds, by what they read.

Of a whole build the cache holds only digests, since the text is the output's. Beside them it keeps
the results of the build's slow steps, for when only some of its inputs change.
"""

import hashlib
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

from schemashim.source.files import WorkingTree
from schemashim.source.findings import Finding, Position
from schemashim.source.settings import Settings, templates_folder

FOLDER = Path(".schemashim_cache")
_SHAPING_TOOLS = ("datamodel-code-generator", "jsonschema-rs", "libcst", "pydantic", "ruff")


@dataclass(frozen=True)
class Build:
    inputs: dict[str, str]
    """The fingerprint of each thing that was looked at."""
    findings: list[Finding]
    files: dict[str, str]
    typescript: dict[str, str] = field(default_factory=dict)
    """By path in the TypeScript package."""
    steps: dict[str, bytes] = field(default_factory=dict)
    """The results in its `Memo`."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint(question: str) -> str:
    """The answer to `read:PATH`, `exists:PATH` or `under:PATH`, in brief."""
    kind, _, name = question.partition(":")
    tree, path = WorkingTree(), Path(name)
    try:
        if kind == "read":
            return digest(tree.read(path))
        answer = tree.exists(path) if kind == "exists" else [*map(str, tree.under(path))]
    except (OSError, ValueError):
        return ""
    return digest(ascii(answer).encode())


@cache
def _toolkit() -> str:
    sources = [*Path(__file__).parents[1].rglob("*.py"), *templates_folder().rglob("*.jinja*")]
    parts = [path.read_bytes() for path in sorted(sources)]
    return digest(b"\0".join(parts) + repr([sys.version, *map(version, _SHAPING_TOOLS)]).encode())


def _texts(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: (folder / name).read_bytes().decode() for name in names}


def _digests(files: dict[str, str]) -> dict[str, str]:
    return {name: digest(text.encode()) for name, text in files.items()}


def read_steps(path: Path) -> dict[str, bytes]:
    """Empty if the file is missing, damaged or of another release of the toolkit."""
    with suppress(OSError, ValueError):
        seal, *lines = path.read_bytes().splitlines(keepends=True)
        if seal == _seal(lines):
            return {line[:64].decode(): line[65:-1] for line in lines}
    return {}


def _write_steps(path: Path, steps: dict[str, bytes]) -> None:
    lines = [b"%s %s\n" % (key.encode(), result) for key, result in steps.items()]
    with path.open("wb") as file:
        file.writelines([_seal(lines), *lines])


def _seal(lines: list[bytes]) -> bytes:
    return f"{digest(ascii([_toolkit(), *map(digest, lines)]).encode())}\n".encode()


class Cache:
    def __init__(self, settings: Settings) -> None:
        self._places = ascii((settings.specs, settings.out, settings.typescript))
        self._typescript = settings.typescript or Path()

    def _entry(self, module: Path) -> Path:
        return FOLDER / f"{digest((self._places + ascii(module.name)).encode())[:32]}.json"

    def steps_file(self, module: Path) -> Path:
        return self._entry(module).with_suffix(".steps")

    def load(self, module: Path) -> Build | None:
        """The build of the package at `module`, if its inputs and its files are as they were."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            entry = json.loads(self._entry(module).read_bytes())
            inputs = entry["inputs"]
            if entry["toolkit"] != _toolkit() or any(
                fingerprint(k) != v for k, v in inputs.items()
            ):
                return None
            files = _texts(module, entry["files"])
            typescript = _texts(self._typescript, entry["typescript"])
            if (_digests(files), _digests(typescript)) == (entry["files"], entry["typescript"]):
                findings = [
                    Finding(**f | {"position": Position(**f["position"])})
                    for f in entry["findings"]
                ]
                return Build(inputs, findings, files, typescript)
        return None

    def store(self, module: Path, build: Build) -> None:
        entry = {
            "toolkit": _toolkit(),
            "inputs": build.inputs,
            "findings": [*map(asdict, build.findings)],
            "files": _digests(build.files),
            "typescript": _digests(build.typescript),
        }
        with suppress(OSError):  # Without a cache the next run is only slower.
            FOLDER.mkdir(exist_ok=True)
            (FOLDER / ".gitignore").write_text("*\n", encoding="utf-8")
            self._entry(module).write_text(json.dumps(entry), encoding="utf-8")
            _write_steps(self.steps_file(module), build.steps)
