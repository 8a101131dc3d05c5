"""The test that fails when a version's code has changed since its snapshot."""

from schemashim.backends.python.frames import frame
from schemashim.ir.program import Program
from schemashim.testing.snapshots import digest


def snapshot_files(program: Program) -> dict[str, str]:
    kind = "api" if program.api else program.role
    snapshots = [(one, kind, digest(one.snapshot)) for one in program.versions.values() if one.code]
    text = frame(program, "test_snapshots.py", snapshots=snapshots)
    return {"test_snapshots.py": text} if snapshots else {}
