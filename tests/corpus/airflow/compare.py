"""Makes each call in each old version to both applications. It runs in Airflow's environment."""

import asyncio
import json
import os
import sys
from collections import Counter, defaultdict
from pathlib import Path

import time_machine
from airflow.settings import dispose_async_engine

from tests.corpus.airflow import behaviour
from tests.corpus.airflow.answers import answer_to, differences
from tests.corpus.airflow.applications import behind_middleware, client_of, under_cadwyn
from tests.corpus.airflow.calls import BEFORE, CALLS
from tests.corpus.airflow.database import Database
from tests.corpus.airflow.seed import NOW, seed


async def exchanges(documents, newest):
    """Each call and version, with Cadwyn's answer and ours."""
    async with client_of(under_cadwyn()) as cadwyn, client_of(behind_middleware()) as middleware:
        for call in BEFORE:
            answer = await answer_to(call, newest, cadwyn)
            assert answer.succeeded, (call, answer)
        database = Database(Path(os.environ["AIRFLOW_HOME"], "airflow.db"))

        async def alone(call, version, client):
            answer = await answer_to(call, version, client)
            answer.stored = database.undo()
            return answer

        return [
            (
                call,
                version,
                await alone(call, version, cadwyn),
                await alone(call, version, middleware),
            )
            for call in CALLS
            for version, document in documents.items()
            if call.is_made_in(version, document)
        ]


def judged(call, version, theirs, ours):
    """Whether the answers are equal, differ by behaviour alone or are wrong, and what to say of it."""
    found = differences(call, theirs, ours)
    change = behaviour.BY_CALL.get(call.name)
    if change and version < change.version:
        if found and ours.status == change.status:
            return "behaviour", [f"{change.name}: {change.reason}"]
        return "wrong", found or [f"the answers are equal, in spite of {change.name}"]
    if not found and theirs.succeeded == call.fails and not change:
        return "wrong", [f"the call misses its aim, as both answer {theirs.status}: {theirs.body}"]
    return "wrong" if found else "equal", found


def uncovered(documents, made):
    """The operations of each version that no call gets through under Cadwyn."""
    covered = {(version, call.operation) for call, version, theirs, _ in made if theirs.succeeded}
    return [
        f"{method.upper()} {path} in {version}"
        for version, document in documents.items()
        for path, operations in document["paths"].items()
        for method in operations
        if (version, f"{method.upper()} {path}") not in covered
    ]


def summary(made):
    """Print the differences and the counts. Return how many answers are wrong."""
    counts, versions = Counter(), defaultdict(list)
    for call, version, theirs, ours in made:
        verdict, remarks = judged(call, version, theirs, ours)
        counts[theirs.succeeded, verdict] += 1
        if remarks:
            same = tuple(remark.replace(version, "VERSION") for remark in remarks)
            versions[verdict, call.name, call.operation, same].append(version)
    for (verdict, name, operation, remarks), names in sorted(versions.items()):
        print(f"{verdict}: {name} ({operation}), in {', '.join(names)}")
        print(*(f"    {remark}" for remark in remarks), sep="\n")
    print(f"\n{len(made)} calls of {len({call.operation for call, *_ in made})} operations")
    for succeeded, label in ((True, "successful"), (False, "unsuccessful")):
        equal, alone, wrong = (counts[succeeded, one] for one in ("equal", "behaviour", "wrong"))
        print(
            f"{equal + alone + wrong} {label} under Cadwyn: "
            f"{equal} equal, {alone} differing by behaviour alone, {wrong} wrong"
        )
    return counts[True, "wrong"] + counts[False, "wrong"]


async def main(folder):
    *old, newest = sorted(Path(folder).glob("*.json"))
    documents = {file.stem: json.loads(file.read_bytes()) for file in old}
    try:
        with time_machine.travel(NOW, tick=False):
            seed()
            made = await exchanges(documents, newest.stem)
    finally:
        await dispose_async_engine()
    missing = uncovered(documents, made)
    for operation in missing:
        print(f"No successful call of {operation}")
    return 1 if summary(made) or missing else 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1])))
