"""What a command shows while it works."""

import contextlib
import os
import pty
import subprocess

from tests.support.project import COMMAND, obj

ERASE_LINE = "\x1b[2K"


def on_a_terminal(project, *arguments):
    """The result, and what the terminal was sent."""
    reading, terminal = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=project.root,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "200"},
    ) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # Linux tells so that the other end has closed.
            while chunk := os.read(reading, 4096):
                shown += chunk
        os.close(reading)
        return process.stdout.read().decode(), shown.decode()


def test_generate_tells_each_step_and_then_clears_the_line(project):
    project.pair(obj(a="string"), obj(b="string"), "[{old: a, new: b}]")
    result, shown = on_a_terminal(project, "generate")
    steps = ["Reading specs/sample/a.json", "linking version 1 to 2", "sample: writing Python"]
    places = [shown.index(step) for step in steps]
    assert places == sorted(places)
    assert shown.endswith(ERASE_LINE)
    assert result.startswith("Updated ")


def test_a_name_cannot_control_the_terminal(project):
    project.write("a\x1b[31m[bold].json", obj(a="string"))
    _, shown = on_a_terminal(project, "diff", *["a\x1b[31m[bold].json"] * 2)
    assert r"Reading a\x1b[31m[bold].json" in shown


def test_a_pipe_gets_no_progress(project):
    project.pair(obj(a="string"), obj(a="string"))
    assert project.run("generate").stderr == ""
