"""A project in a temporary folder, driven through the real command line."""

import contextlib
import importlib
import importlib.util
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from unittest import mock
from xml.etree import ElementTree

from schemashim.cli import main

REPOSITORY = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "schemashim"]
_AMBIENT = {
    "CI", "BUILD_NUMBER", "GITHUB_ACTIONS", "COLUMNS", "FORCE_COLOR", "PY_COLORS", "PYTEST_ADDOPTS",
}  # fmt: skip
"""Variables that change what a tool prints. A test that wants one passes it in `env`."""


def _environment():
    kept = {name: value for name, value in os.environ.items() if name not in _AMBIENT}
    # The plugins that our test libraries bring would add seconds to each start of pytest.
    # And Python would run old bytecode after an edit that keeps a file's size, in the same second.
    return kept | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"}


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def said(self):
        return self.stdout + self.stderr


def obj(required=(), closed=False, **properties):
    """An object schema, whose properties are schemas or the names of types."""
    members = {k: {"type": v} if isinstance(v, str) else v for k, v in properties.items()}
    schema = {"type": "object", "properties": members, "required": list(required)}
    return schema | {"additionalProperties": False} if closed else schema


class Project:
    def __init__(self, root):
        self.root = Path(root)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2)
        path.write_bytes(dedent(content).encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new).encode())

    def contract(self, text, name="sample", **schemas):
        self.write(f"specs/{name}/contract.yaml", text)
        for stem, schema in schemas.items():
            self.write(f"specs/{name}/{stem}.json", schema)
        return self

    def pair(self, old, new, rules="[]", mapping="", top=""):
        """A contract of two versions. Its rules stand on line 8."""
        text = (
            f'{top}\nversions:\n  "1": {{schema: a.json}}\n  "2": {{schema: b.json}}\n'
            f'mappings:\n  - old: "1"\n    new: "2"\n    rules: {rules}\n    {mapping}\n'
        )
        return self.contract(text, a=old, b=new)

    def copy_example(self, name):
        shutil.copytree(REPOSITORY / "specs" / name, self.root / "specs" / name)
        return self

    def run(self, *arguments):
        """In this process, which spares each call the imports."""
        stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "12")
        handlers = {one: signal.getsignal(one) for one in (signal.SIGTERM, signal.SIGHUP)}
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(stdout),
            contextlib.redirect_stderr(stderr),
            mock.patch.object(sys, "argv", ["schemashim", *map(str, arguments)]),
            mock.patch.dict(os.environ, _environment(), clear=True),
        ):
            try:
                main()
            except SystemExit as exit:
                status = exit.code or 0
            finally:
                for number, handler in handlers.items():
                    signal.signal(number, handler)
        return Outcome(status, *(stream.buffer.getvalue().decode() for stream in (stdout, stderr)))

    def spawn(self, *argv, stdin="", env=None, **options):
        done = subprocess.run(
            [*map(str, argv)],
            cwd=self.root,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=_environment() | (env or {}),
            timeout=900,
            check=False,
            **options,
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    def python(self, *arguments, **options):
        return self.spawn(sys.executable, *arguments, **options)

    def failed_tests(self):
        """Runs the generated tests. Gives the contract and the function of each that fails."""
        done = self.python("-m", "pytest", "-q", "--tb=no", "--junitxml=tests.xml", "generated")
        cases = ElementTree.parse(self.root / "tests.xml").iterfind(".//testcase[failure]")
        failed = {
            (one.get("classname").split(".")[1], one.get("name").partition("[")[0]) for one in cases
        }
        assert done.status == (1 if failed else 0), done.said
        return failed

    def generate(self):
        done = self.run("generate")
        assert done.status == 0, done.said
        return self

    def refusals(self):
        done = self.run("generate", "--output", "json")
        assert done.status == 1, done.said
        return [found for found in done.json["findings"] if found["code"] != "warning"]

    def package(self):
        """The generated package, under a name of its own."""
        name = f"generated_{uuid.uuid4().hex}"
        spec = importlib.util.spec_from_file_location(name, self.root / "generated/__init__.py")
        sys.modules[name] = package = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(package)
        return package

    def sample(self):
        return self.generate().package().sample

    def commit(self):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in (["init"], ["add", "specs"], [*identity, "commit", "-m", "Release"]):
            assert self.spawn("git", *command).status == 0
        return self

    def snapshot(self, folder="."):
        files = (path for path in (self.root / folder).rglob("*") if path.is_file())
        kept = (path for path in files if not any("cache" in part for part in path.parts[-2:]))
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in kept}


def outcome_of(function, *arguments, **options):
    """The result or, for a `ContractError`, its code and path."""
    try:
        return function(*arguments, **options)
    except ValueError as error:
        if not hasattr(error, "code"):
            raise
        return f"{error.code} at {error.path or 'the top'}"


def exactly(value):
    """Text that tells 1, 1.0 and true apart."""
    return json.dumps(value, sort_keys=True)
