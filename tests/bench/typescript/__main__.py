import gzip
import json
import shutil
import tempfile
from pathlib import Path

from tests.bench.inputs import QUOTE, feed
from tests.corpus.data import DATA, SPECS, read
from tests.support.project import Project
from tests.support.typescript import Bilingual

HERE = Path(__file__).parent
MODES = {"": [], ", without `eval`": ["--disallow-code-generation-from-strings"]}


def laid_out(folder):
    project = Project(folder).copy_example("quote")
    contract = (SPECS / "station_status/contract.yaml").read_text()
    project.contract(contract.replace("../../../../../shared/data", str(DATA)), "station_status")
    inputs = {
        "quote": QUOTE,
        "quoteSchema": json.loads(project.read("specs/quote/v2.schema.json")),
        "feed": feed(3000),
        "feedSchema": read("gbfs/schemas/v2.3/station_status.json"),
    }
    project.write("inputs.json", inputs)
    shutil.copy(HERE / "peers.ts", folder)
    return Bilingual(project)


def speed(both):
    print("| work | ours | zod + hand-written | Ajv + hand-written |\n| --- | --- | --- | --- |")
    for mode, options in MODES.items():
        for line in both.script((HERE / "race.ts").read_text(), *options).splitlines():
            times = json.loads(line)
            cells = [shown(times[name]) if name in times else "" for name in ("ours", "zod", "ajv")]
            print("|", " | ".join([times["work"] + mode, *cells]), "|")


def shown(microseconds):
    return f"{microseconds / 1000:.2f} ms" if microseconds > 1000 else f"{microseconds:.3f} µs"


def size(both):
    print("\n| bundle of the quote | minified | gzipped |\n| --- | --- | --- |")
    both.project.write("entry.ts", 'export * from "./web/quote/index.js";')
    bundles = {
        "without the validator": ["--external:ata-validator"],
        "what a page loads first": ["--splitting"],
        "in one file": [],
    }
    for name, options in bundles.items():
        flags = ["--bundle", "--minify", "--format=esm", "--outdir=bundle", "--metafile=meta.json"]
        assert both.tool("esbuild", "entry.ts", *flags, *options).status == 0
        outputs, files = json.loads(both.project.read("meta.json"))["outputs"], ["bundle/entry.js"]
        for file in files:  # The list grows.
            imports = (one for one in outputs[file]["imports"] if one["kind"] == "import-statement")
            files += {one["path"] for one in imports if one["path"] in outputs} - set(files)
        contents = [both.project.read(file).encode() for file in files]
        sizes = sum(map(len, contents)), sum(len(gzip.compress(one)) for one in contents)
        print(f"| {name} | {sizes[0] / 1000:.0f} kB | {sizes[1] / 1000:.0f} kB |")


with tempfile.TemporaryDirectory() as temporary:
    project = laid_out(temporary)
    speed(project)
    size(project)
