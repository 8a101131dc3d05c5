"""Adapters and parsers."""

import json
from functools import partial

import jiter

from examples.get_user import get_user
from generated import quote, user
from generated.user.http import VersionMiddleware
from tests.bench import peers
from tests.bench.inputs import EVENT, QUOTE, feed
from tests.bench.timing import header, row, shown, side_by_side, versus
from tests.corpus.data import DATA, SPECS
from tests.support.project import COMMAND, REPOSITORY, outcome_of

COLUMNS = ("work", "peer", "ours", "peer's", "ratio", "goal")
HAND, PYDANTIC = "jsonschema-rs + hand-written", "pydantic + hand-written"


def race(work, payload, ours, rivals, plain=lambda result: result):
    """`rivals` has each peer's function and goal. All must give the same result."""
    for name, (rival, _) in rivals.items():
        assert plain(rival(payload)) == plain(ours(payload)), name
    times = side_by_side(
        {"ours": partial(ours, payload)} | {k: partial(v[0], payload) for k, v in rivals.items()}
    )
    for name, (_, goal) in rivals.items():
        versus(work, name, times["ours"], times[name], goal)


def one_quote(folder):
    files = [REPOSITORY / f"specs/quote/v{n}.schema.json" for n in (2, 1)]
    models = [peers.generated_model(file, folder) for file in files]
    rivals = {
        HAND: (peers.with_jsonschema(files[0], peers.quote_down), 1),
        PYDANTIC: (peers.with_pydantic(models[0], peers.quote_down), 2),
        "pyrmute": (peers.with_pyrmute(models, [peers.quote_down]), 10),
        "Cadwyn": (peers.with_cadwyn(), 10),
    }
    race("one quote, v2 to v1", QUOTE, quote.v2_to_v1, rivals)


def feeds(package, folder):
    ours = package.station_status
    files = [DATA / f"gbfs/schemas/v{version}/station_status.json" for version in ("2.3", "3.0")]
    models = [peers.generated_model(file, folder) for file in files]
    by_hand = peers.with_jsonschema(files[0], peers.feed_up)
    rivals = {
        HAND: (by_hand, 2),
        PYDANTIC: (peers.with_pydantic(models[0], peers.feed_up), 8),
        "pyrmute": (peers.with_pyrmute(models, [peers.feed_up]), 15),
    }
    race("3,000 stations, 2.3 to 3.0", feed(3000), ours.v2_3_to_v3_0, rivals)
    race("30,000 stations", feed(30_000), ours.v2_3_to_v3_0, {HAND: (by_hand, None)})
    race(
        "3,000 untidy stations", feed(3000, untidy=True), ours.v2_3_to_v3_0, {HAND: (by_hand, None)}
    )
    downward = {HAND: (peers.with_jsonschema(files[1], peers.feed_down), None)}
    race("3,000 stations, 3.0 to 2.3", by_hand(feed(3000)), ours.v3_0_to_v2_3, downward)

    def plain(result):
        return result if isinstance(result, dict) else peers.dumped(result)

    text = json.dumps(feed(3000)).encode()
    for name, function, goal in (
        ("check", ours.check_v2_3, 2),
        ("parse", ours.parse_v2_3, 1 / 1.5),
    ):
        rival = {"`model_validate_json`": (models[0].model_validate_json, goal)}
        race(f"`{name}_*` on 3,000 stations as text", text, function, rival, plain)


def event(package, folder):
    ours = package.activity_finished
    files = [
        DATA / f"eiffel/schemas/EiffelActivityFinishedEvent/{name}.json" for name in ours.VERSIONS
    ]
    models = [peers.generated_model(file, folder) for file in files]
    steps = [peers.event_step(name) for name in ours.VERSIONS[1:]]
    rivals = {
        "pyrmute": (peers.with_pyrmute(models, steps), 15),
        "pyrmute, validating each step": (
            peers.with_pyrmute(models, steps, validate_each=True),
            None,
        ),
    }
    race(
        "an Eiffel event through ten versions",
        EVENT,
        partial(ours.adapt, to="4.1.1"),
        rivals,
    )


def through_middleware(source_body):
    async def app(scope, receive, send):
        await send(
            {
                "type": "http.response.start",
                "status": 200,
                "headers": [(b"content-type", b"application/json")],
            }
        )
        await send({"type": "http.response.body", "body": source_body})

    async def discard(message):
        assert message.get("status", 200) == 200

    middleware = VersionMiddleware(app, paths=["/"], source="3.0.0")
    scope = {
        "type": "http",
        "method": "GET",
        "path": "/",
        "headers": [(b"schema-version", b"1.0.0")],
    }
    # Nothing in it waits, so one step runs it to its end.
    return lambda: next(middleware(scope, None, discard).__await__(), None)


def alone(package):
    header("Without a peer", "work", "time")
    large_user = get_user(42) | {"_internal": {f"key{n}": n for n in range(80)}}
    calls = {
        "a quote through `adapt`, v3 to v1": partial(quote.adapt, quote.v2_to_v3(QUOTE), to="1"),
        "a quote rejected": partial(outcome_of, quote.v2_to_v1, QUOTE | {"sku": ""}),
        "a quote parsed": partial(quote.parse_v2, QUOTE),
        "a stub": partial(quote.consumers.new_integer, QUOTE),
    }
    for size, data in (("a user", get_user(42)), ("a user ten times as large", large_user)):
        calls[f"`respond`, 3.0.0 to 1.0.0, {size}"] = partial(user.respond, data, "3.0.0", "1.0.0")
        calls[f"the middleware, {size}"] = through_middleware(jiter.to_json(data))
    for count in (3000, 30_000) if package else ():
        spoilt = feed(count)
        spoilt["data"]["stations"][-1]["is_renting"] = 1
        calls[f"{count:,} stations rejected at the last"] = partial(
            outcome_of, package.station_status.v2_3_to_v3_0, spoilt
        )
    for name, seconds in side_by_side(calls).items():
        row(name, shown(seconds))


def run(project):
    package = None
    if DATA.is_dir():
        # Not in this process, whose garbage collector the command would tune.
        assert project.spawn(*COMMAND, "generate", "--specs", SPECS).status == 0
        package = project.package()
    header("Beside the peers", *COLUMNS)
    one_quote(project.root)
    if package:
        feeds(package, project.root)
        event(package, project.root)
    alone(package)
