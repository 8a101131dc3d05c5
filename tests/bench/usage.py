"""The time and memory that one command takes."""

from dataclasses import dataclass

# A process inherits the peak memory of its parent, so a small one starts the command.
STARTER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([status, wall, used.ru_utime + used.ru_stime, used.ru_maxrss >> 10]))
"""


@dataclass(order=True)
class Usage:
    wall_seconds: float
    cpu_seconds: float
    megabytes: int
    """The peak of its largest process."""


def usage(project, *argv, status=0):
    done = project.python("-c", STARTER, *argv)
    actual, *figures = done.json
    assert actual == status, done.said
    return Usage(*figures)
