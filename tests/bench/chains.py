"""Routes through many versions."""

import json
from functools import partial

from tests.bench import peers
from tests.bench.inputs import corpus_package, event, generated, public_data
from tests.bench.timing import header, race
from tests.corpus.specs.activity_finished.hooks import to_purl
from tests.support.project import Project, obj

HOPS = 20


def renames(project, width):
    """A closed object of `width` fields, one of which gets a new name in each version."""

    def keys(version):
        return [f"{'new' if n < version else 'old'}_{n}" for n in range(width)]

    contract = {
        "versions": {f"{n}": {"schema": f"v{n}.json"} for n in range(HOPS + 1)},
        "mappings": [
            {"old": f"{n}", "new": f"{n + 1}", "rules": [{"old": f"old_{n}", "new": f"new_{n}"}]}
            for n in range(HOPS)
        ],
    }
    schemas = {
        f"v{n}": obj(keys(n), closed=True, **dict.fromkeys(keys(n), "integer"))
        for n in range(HOPS + 1)
    }
    ours = generated(project.contract(json.dumps(contract), **schemas)).sample

    def step(old, new):
        def rename(data):
            data[new] = data.pop(old)

        return rename

    steps = [step(f"old_{n}", f"new_{n}") for n in range(HOPS)]

    def convert(payload):
        data = payload.copy()
        for rename in steps:
            rename(data)
        return data

    race(
        f"twenty renames in twenty hops, {width} fields",
        json.loads(json.dumps({key: n for n, key in enumerate(keys(0))})),
        partial(ours.adapt, to=f"{HOPS}", source="0"),
        {peers.HAND: peers.with_jsonschema(project.root / "specs/sample/v0.json", convert)},
    )


def event_step(version):
    def step(event):
        meta = {**event["meta"], "version": version}
        if version == "2.0.0" and "serializer" in meta.get("source", {}):
            purl = to_purl(meta["source"]["serializer"])
            meta["source"] = {**meta["source"], "serializer": purl}
        if version == "3.0.0" and "sdm" in meta.get("security", {}):
            raise ValueError("a signature cannot be converted")
        return {**event, "meta": meta}

    return step


def eiffel(project):
    ours = corpus_package(project).activity_finished
    folder = public_data() / "eiffel/schemas/EiffelActivityFinishedEvent"
    models = [peers.generated_model(folder / f"{one}.json", project.root) for one in ours.VERSIONS]
    peer = {"pyrmute": peers.with_pyrmute(models, [*map(event_step, ours.VERSIONS[1:])])}
    for logs in (3, 30):
        work = f"an Eiffel event with {logs} logs through ten versions"
        race(work, event(logs), partial(ours.adapt, to="4.1.1"), peer)


def run(project):
    header("Chains")
    for width in (20, 200):
        renames(Project(project.root / f"renames{width}"), width)
    eiffel(project)
