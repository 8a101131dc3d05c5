"""After `kill -9` at any step, the next run finishes the work and clears what was left."""

import itertools
import os
import resource
import shutil
import signal
import sys

import pytest

from schemashim.output.safe_files import replacing, write_all
from schemashim.output.write import changes_for, write_changes
from tests.support.project import COMMAND

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

MIGRATE = ["migrate", "sample", "--from", "1", "--to", "2", "app", "--write"]
CHANGES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.chmod"}
FIELDS = {"left": {"type": "integer"}, "right": {"type": "integer"}}
SIDES = {"type": "object", "properties": FIELDS, "required": ["left", "right"]}


def killed_at(step, work):
    """Whether a fork that does the work lived to be killed just before that change on disk."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL
    steps = itertools.count()

    def audit(event, arguments):
        is_change = event in CHANGES or (event == "open" and arguments[2] & os.O_WRONLY)
        if is_change and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.dont_write_bytecode = True
        sys.addaudithook(audit)
        work()
    finally:
        os._exit(0)


def everything(root):
    paths = (path for path in root.rglob("*") if "cache" not in str(path.relative_to(root)))
    return {str(one.relative_to(root)): one.is_file() and one.read_bytes() for one in paths}


def consumer(version, field):
    return f"from generated import sample\nprint(sample.parse_v{version}(input()).{field})\n"


@pytest.fixture
def swapped(project):
    """A second rewrite of a file would swap its fields back."""
    project.pair(SIDES, SIDES, "[{old: left, new: right}, {old: right, new: left}]")
    main = "from generated import sample\nfrom app import show\nshow.it(sample.parse_v1(input()))\n"
    project.write("app/main.py", main)
    project.write("app/show.py", "def it(one):\n    print(one.left)\n")
    assert project.run(*MIGRATE[:-1]).status == 0
    return project


def test_migration_is_finished_after_a_kill_at_each_step(swapped):
    before = everything(swapped.root)
    after = before | {
        "app/main.py": before["app/main.py"].replace(b"parse_v1", b"parse_v2"),
        "app/show.py": b"def it(one):\n    print(one.right)\n",
    }
    half_done = []
    for step in itertools.count():
        if not killed_at(step, lambda: swapped.run(*MIGRATE)):
            break
        half_done.append(
            ("v2" in swapped.read("app/main.py"), "left" in swapped.read("app/show.py"))
        )
        assert (swapped.run(*MIGRATE).status, everything(swapped.root)) == (0, after), step
        for name in ("app/main.py", "app/show.py"):
            swapped.write(name, before[name])
    assert (True, True) in half_done


def test_edit_after_a_kill_is_not_overwritten(swapped):
    main = swapped.read("app/main.py")
    for step in itertools.count():
        assert killed_at(step, lambda: swapped.run(*MIGRATE))
        if swapped.read("app/main.py") != main:
            break
        assert swapped.run(*MIGRATE).status == 0
        swapped.write("app/main.py", main)
        swapped.write("app/show.py", "def it(one):\n    print(one.left)\n")
    assert "interrupted" in swapped.run(*MIGRATE[:-1]).stderr
    swapped.write("app/show.py", "# Mine.\n")
    done = swapped.run(*MIGRATE)
    assert (done.status, swapped.read("app/show.py")) == (1, "# Mine.\n")
    assert "show.py has changed" in done.stderr


@pytest.mark.slow
def test_300_files_move_with_256_descriptors(swapped):
    for number in range(300):
        swapped.write(f"app/reader{number}.py", consumer(1, "left"))
    done = swapped.spawn(
        *COMMAND,
        *MIGRATE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
    )
    assert (done.status, done.stderr) == (0, "Rewrote 302 files.\n")
    assert {swapped.read(f"app/reader{n}.py") for n in range(300)} == {consumer(2, "right")}


def test_generate_is_finished_after_a_kill(project):
    """One contract goes and another changes, so that files are removed and replaced."""
    single = 'versions: {"1": {schema: a.json}}'
    project.contract(single, a=SIDES).contract(single, "gone", a=SIDES).generate()
    earlier = project.root / "cache of the earlier package"
    shutil.copytree(project.root / "generated", earlier)
    shutil.rmtree(project.root / "specs/gone")
    project.write("specs/sample/a.json", SIDES | {"required": []})
    after, had_staging = everything(project.generate().root), []
    # Rendering is the slow part, so the killed process only writes.
    names = project.read("generated/.schemashim-files").splitlines()[1:]
    files, out = (
        {name: project.read(f"generated/{name}") for name in names},
        project.root / "generated",
    )
    for step in itertools.count(0, 3):
        shutil.rmtree(out)
        shutil.copytree(earlier, out)
        if not killed_at(step, lambda: write_changes({out: changes_for(out, files)})):
            break
        had_staging.append(any(project.root.glob(".generated.*.tmp")))
        write_changes({out: changes_for(out, files)})
        assert everything(project.root) == after, step
    assert had_staging.count(True) > 10
    project.write(".generated.0123abcd.tmp/new/left.py", "")
    assert everything(project.generate().root) == after


def test_draft_of_a_killed_run_goes_and_that_of_a_live_one_stays(tmp_path):
    target = tmp_path / "out.jsonl"
    (tmp_path / ".out.jsonl.mine.tmp").touch()

    def write():
        with replacing(target) as [file]:
            file.write(b"live")
            write_all({target: b"other"})

    assert killed_at(1, write)
    assert len(os.listdir(tmp_path)) == 2
    write()
    assert everything(tmp_path) == {".out.jsonl.mine.tmp": b"", "out.jsonl": b"live"}
