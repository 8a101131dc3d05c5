"""The work of each command grows in step with its input. Calls are counted, since time varies."""

import sys

import pytest

from tests.support import growing
from tests.support.project import Project

SMALL, FACTOR = 12, 4


def calls_of(project, arguments, status, most):
    count = 0

    def on_call(*_):
        nonlocal count
        count += 1
        if count > most:  # Exponential work would never end.
            pytest.fail(f"{arguments[0]} makes over {most:,} calls")

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        done = project.run(*arguments)
    finally:
        sys.settrace(before)
    assert done.status == status, done.said
    return count


@pytest.mark.slow
@pytest.mark.parametrize("history", growing.FAMILIES.values(), ids=lambda one: one.__name__)
def test_four_times_the_input_is_under_five_times_the_work(tmp_path, history):
    def life(folder, size):
        project = Project(tmp_path / folder)
        commands = growing.commands(growing.written(project, history(size)))
        return {name: (project, *command) for name, command in commands.items()}

    for project, arguments, _ in life("imports", 2).values():
        project.run(*arguments)
    large = life("large", SMALL * FACTOR)
    for name, small in life("small", SMALL).items():
        work = calls_of(*small, most=10**7)
        assert calls_of(*large[name], most=work * 5) >= work * 0.9
