"""Runs a consumer from tests/consumers before and after its migration."""

import json
import shutil

from tests.support.project import REPOSITORY

CONSUMERS = REPOSITORY / "tests" / "consumers"


def assert_same_answers(project, name, consumer, source, target, payloads):
    def answer(inputs):
        checked = project.python("-m", "mypy", "--strict", "app")
        assert checked.status == 0, checked.said
        done = project.python("-B", "-m", "app.main", stdin=json.dumps(inputs))
        assert (done.status, bool(done.stdout)) == (0, True), done.said
        return done.stdout

    shutil.copytree(CONSUMERS / consumer, project.root / "app")
    before, arguments = (
        answer(payloads),
        ["migrate", name, "--from", source, "--to", target, "app", "--write"],
    )
    done = project.run(*arguments)
    assert done.status == 0, done.said
    adapt = getattr(project.package(), name).adapt
    assert answer([adapt(one, to=target, source=source) for one in payloads]) == before
    migrated = project.snapshot("app")
    assert project.run(*arguments).status == 0
    assert project.snapshot("app") == migrated
