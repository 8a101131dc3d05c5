"""Adapters and parsers on JSON text."""

import json
from functools import partial

import orjson

from tests.bench import peers, structs
from tests.bench.inputs import corpus_package, feed, feed_schema
from tests.bench.timing import header, race

ORJSON = f"orjson + {peers.HAND}"


def dumped(result):
    return result if isinstance(result, dict) else result.model_dump(exclude_unset=True)


def run(project):
    ours = corpus_package(project).station_status
    by_hand = peers.with_jsonschema(feed_schema("2.3"), peers.feed_up_in_place)
    adapters = {
        ORJSON: lambda text: orjson.dumps(by_hand(orjson.loads(text))),
        "msgspec structs": structs.feed_up,
    }
    model = peers.generated_model(feed_schema("2.3"), project.root)
    parser = {"`model_validate_json`": model.model_validate_json}
    texts = {f"{count:,} stations": orjson.dumps(feed(count)) for count in (3000, 30_000)}
    untidy = json.dumps(feed(3000, untidy=True), indent=2).encode()

    header("Adapters and parsers on text")
    adapt = partial(ours.adapt_json, to="3.0")
    for size, text in texts.items():
        race(f"`adapt_json`, {size}", text, adapt, adapters, json.loads)
    lossless = {ORJSON: adapters[ORJSON]}
    race("`adapt_json`, 3,000 untidy stations, indented", untidy, adapt, lossless, json.loads)
    for name, function in (("check", ours.check_v2_3), ("parse", ours.parse_v2_3)):
        for size, text in texts.items():
            race(f"`{name}_*`, {size}", text, function, parser, dumped)
