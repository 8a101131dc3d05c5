"""One adapter, from data to data."""

from generated import quote
from tests.bench import peers
from tests.bench.inputs import QUOTE, corpus_package, feed, feed_schema, generated
from tests.bench.peers import HAND, PYDANTIC
from tests.bench.timing import header, race
from tests.support.project import REPOSITORY, Project, obj


def all_peers(files, convert, folder):
    models = [peers.generated_model(file, folder) for file in files]
    return {
        HAND: peers.with_jsonschema(files[0], convert),
        PYDANTIC: peers.with_pydantic(models[0], convert),
        "pyrmute": peers.with_pyrmute(models, [convert]),
    }


def tree(depth):
    children = [tree(depth - 1) for _ in range(5)] if depth else []
    return {"name": f"level {depth}", "size": depth, "children": children}


def tree_up(node):
    new = {**node, "children": [*map(tree_up, node["children"])]}
    new["title"] = new.pop("name")
    return new


def recursive(project):
    """A schema that sets no bound to the depth of data, which then takes passes of its own."""

    def schema(key):
        children = {"type": "array", "items": {"$ref": "#"}}
        return obj([key, "children"], **{key: "string"}, size="integer", children=children)

    rules = '[{old: "#.name", new: "#.title"}]'
    ours = generated(project.pair(schema("name"), schema("title"), rules))
    by_hand = peers.with_jsonschema(project.root / "specs/sample/a.json", tree_up)
    race("a recursive tree of 3,906 nodes", tree(5), ours.sample.v1_to_v2, {HAND: by_hand})


def run(project):
    header("Adapters on data")
    files = [REPOSITORY / f"specs/quote/v{number}.schema.json" for number in (2, 1)]
    race("one quote", QUOTE, quote.v2_to_v1, all_peers(files, peers.quote_down, project.root))

    ours, files = corpus_package(project).station_status, [*map(feed_schema, ("2.3", "3.0"))]
    up = all_peers(files, peers.feed_up, project.root)
    by_hand = {HAND: up[HAND]}
    race("3,000 stations, up", feed(3000), ours.v2_3_to_v3_0, up)
    race("30,000 stations, up", feed(30_000), ours.v2_3_to_v3_0, by_hand)
    race("3,000 untidy stations, up", feed(3000, untidy=True), ours.v2_3_to_v3_0, by_hand)
    down = {HAND: peers.with_jsonschema(files[1], peers.feed_down)}
    for count in (3000, 30_000):
        race(f"{count:,} stations, down", peers.feed_up(feed(count)), ours.v3_0_to_v2_3, down)
    recursive(Project(project.root / "tree"))
