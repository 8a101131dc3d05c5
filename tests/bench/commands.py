"""The commands, each in a process of its own as users run them."""

import json
import shutil
from itertools import cycle, islice

from tests.bench.inputs import QUOTE
from tests.bench.payloads import COLUMNS
from tests.bench.timing import header, row, shown, versus, wall
from tests.corpus.data import DATA, histories
from tests.support.project import COMMAND, REPOSITORY, Project, obj

MODELS_ONLY = """
import json, pathlib, sys
from datamodel_code_generator import DataModelType, InputFileType, generate
for number, file in enumerate(sys.argv[1:]):
    generate(pathlib.Path(file), input_file_type=InputFileType.JsonSchema, output=pathlib.Path(f"m{number}.py"),
             output_model_type=DataModelType.PydanticV2BaseModel)
"""
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def timed(project, *arguments, status=0, **options):
    def action():
        done = project.spawn(*COMMAND, *arguments)
        assert done.status == status, done.said

    return wall(action, **options)


def from_nothing(project):
    for folder in ("generated", ".schemashim_cache"):
        shutil.rmtree(project.root / folder, ignore_errors=True)


def quotes(root, count):
    project = Project(root)
    for number in range(count):
        shutil.copytree(REPOSITORY / "specs/quote", root / f"specs/quote{number}")
    return project


def eiffel(root, count=None):
    """A contract for each event type, and then again until there are `count`."""
    project, schemas = Project(root), histories("eiffel")
    for number, (name, files) in enumerate(islice(cycle(schemas.items()), count or len(schemas))):
        versions = json.dumps({file.stem: {"schema": file.name} for file in files})
        project.contract(f"version_field: meta.version\nversions: {versions}", f"{name}{number}")
        shutil.copytree(
            files[0].parent,
            root / f"specs/{name}{number}",
            dirs_exist_ok=True,
            copy_function=shutil.copyfile,
        )
        (root / f"specs/{name}{number}").chmod(0o755)
    return project


def generate_from_nothing(project):
    files = sorted(project.root.glob("specs/*/*.json"))
    ours = timed(project, "generate", prepare=lambda: from_nothing(project))
    theirs = wall(lambda: project.python("-c", MODELS_ONLY, *files))
    assert len(list(project.root.glob("m*.py"))) == len(files)
    versus(
        f"{len(files)} Eiffel schemas from nothing",
        "datamodel-code-generator, models only",
        ours,
        theirs,
        0.5,
    )


def generate_after_an_edit(project, kind):
    schema = min(project.root.glob("specs/*50/*.json"))

    def edit():
        data = json.loads(schema.read_bytes())
        first = next(iter(data["properties"].values()))
        first["description"] = f"{first.get('description', '')} Edited."
        project.write(schema, data)

    edited = timed(project.generate(), "generate", prepare=edit)
    incremental = project.snapshot("generated")
    full = timed(project, "generate", prepare=lambda: from_nothing(project), rounds=1)
    assert project.snapshot("generated") == incremental
    versus(f"one edit among 100 {kind} contracts", "a full run", edited, full, 10)


def at_size(root, scale):
    project = quotes(root, scale).generate().commit()
    times = {"`matrix`, quote contracts (1, 10)": timed(project, "matrix")}
    for number in range(scale):
        project.edit(
            f"specs/quote{number}/v1.schema.json",
            '"sku": {',
            '"note": {"type": "string"}, "sku": {',
        )
    times["`diff`, edited contracts (1, 10)"] = timed(project, "diff", "--base", "HEAD", status=1)
    keys = [f"field_{n}" for n in range(100 * scale)]
    project.write("a.json", obj(**dict.fromkeys(keys, "string")))
    project.write(
        "b.json",
        obj(**{f"{key}_new" if n % 10 == 0 else key: "string" for n, key in enumerate(keys)}),
    )
    times["`draft`, fields (100, 1,000), a tenth renamed"] = timed(
        project,
        "draft",
        "wide",
        "a.json",
        "b.json",
        prepare=lambda: shutil.rmtree(root / "specs/wide", ignore_errors=True),
    )
    return times


def migrate(root, consumers, others):
    project = Project(root).copy_example("quote")
    for number in range(consumers // 2):
        shutil.copytree(REPOSITORY / "tests/consumers/checkout", root / f"app/shop{number}")
    unconcerned = (REPOSITORY / "generator/schemashim/names.py").read_text()
    for number in range(others):
        project.write(f"app/part{number % 50}/module{number}.py", unconcerned)
    return timed(project, "migrate", "quote", "--from", "1", "--to", "3", "app")


def archive(root):
    project, line = Project(root).copy_example("quote").generate(), json.dumps(QUOTE) + "\n"
    with (root / "in.jsonl").open("w") as file:
        file.writelines([line * 10_000] * (10**9 // len(line) // 10_000 + 1))
    peaks, argv = [], [*COMMAND, "adapt", "quote", "--to", "1", "in.jsonl", "--into", "out.jsonl"]
    seconds = wall(
        lambda: peaks.append(int(project.python("-c", PEAK_MEMORY, *argv).stdout)), rounds=1
    )
    records = (root / "in.jsonl").stat().st_size // len(line)
    row(
        f"`adapt`, 1 GB of JSON Lines ({records / 1e6:.1f} million quotes)",
        shown(seconds),
        f"{peaks[0] / 1024:.0f} MB in the largest process",
    )


def run(project):
    root = project.root
    header("`generate`", *COLUMNS)
    if DATA.is_dir():
        generate_from_nothing(eiffel(root / "eiffel"))
        generate_after_an_edit(eiffel(root / "many", 100), "Eiffel")
    generate_after_an_edit(quotes(root / "hundred", 100), "quote")
    header("Other commands", "work", "usual size", "ten times that")
    usual, large = (at_size(root / f"size{scale}", scale) for scale in (1, 10))
    for name in usual:
        row(name, shown(usual[name]), shown(large[name]))
    row(
        "`migrate`, consumer files (20, 200)",
        *(shown(migrate(root / f"migrate{n}", n, 0)) for n in (20, 200)),
    )
    header("Single runs", "work", "time", "remark")
    row("`migrate`, 20 consumers among 2,000 files", shown(migrate(root / "among", 20, 1980)), "")
    row("`--help`", shown(timed(project, "--help")), "")
    archive(root / "archive")
