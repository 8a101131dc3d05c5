"""The commands, each in a process of its own as users run them."""

import inspect
import json
import shlex
import shutil

from tests.bench.inputs import QUOTE, public_data
from tests.bench.timing import child_seconds, header, row, shown, versus
from tests.bench.usage import usage
from tests.corpus.data import histories
from tests.support.project import COMMAND, REPOSITORY, Project, obj

MODELS_ONLY = """
import json, pathlib, sys
from datamodel_code_generator import DataModelType, InputFileType, generate
for number, file in enumerate(sys.argv[1:]):
    generate(pathlib.Path(file), input_file_type=InputFileType.JsonSchema, output=pathlib.Path(f"m{number}.py"),
             output_model_type=DataModelType.PydanticV2BaseModel, formatters=[])
"""


def timed(project, *arguments, status=0, **options):
    def action():
        done = project.spawn(*COMMAND, *arguments)
        assert done.status == status, done.said

    return child_seconds(action, **options)


def quotes(root, count):
    project = Project(root)
    for number in range(count):
        shutil.copytree(REPOSITORY / "specs/quote", root / f"specs/quote{number}")
    return project


def eiffel(project):
    """A contract for each event type."""
    for name, files in histories("eiffel").items():
        versions = json.dumps({file.stem: {"schema": file.name} for file in files})
        schemas = {file.stem: file.read_bytes() for file in files}
        project.contract(f"version_field: meta.version\nversions: {versions}", name, **schemas)
    files = sorted(project.root.glob("specs/*/*.json"))
    ours = timed(project, "generate", rounds=1)
    theirs = child_seconds(lambda: project.python("-c", MODELS_ONLY, *files), rounds=1)
    assert len(list(project.root.glob("m*.py"))) == len(files)
    work = f"{len(files)} Eiffel schemas from nothing"
    versus(work, "datamodel-code-generator, models only", ours, theirs)


def at_size(root, scale):
    project, quote = quotes(root, scale), "quote contracts (1, 10)"
    times = {f"`generate` from nothing, {quote}": timed(project, "generate", rounds=1)}
    project.commit()
    for command in (["generate"], ["matrix"], ["changelog"], ["report"]):
        unchanged = " with no change" * (command == ["generate"])
        times[f"`{command[0]}`{unchanged}, {quote}"] = timed(project, *command)
    for number in range(scale):
        project.edit(
            f"specs/quote{number}/v1.schema.json",
            '"sku": {',
            '"note": {"type": "string"}, "sku": {',
        )
    times[f"`diff --base`, edited {quote}"] = timed(project, "diff", "--base", "HEAD", status=1)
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


def on_consumers(root, scale):
    project = Project(root).copy_example("quote")
    for number in range(10 * scale):
        shutil.copytree(REPOSITORY / "tests/consumers/checkout", root / f"app/shop{number}")
    unconcerned = inspect.getsource(shlex).encode()
    for number in range(180 * scale):
        project.write(f"app/part{number % 50}/module{number}.py", unconcerned)
    commands = (["scan", "app"], ["migrate", "quote", "--from", "1", "--to", "3", "app"])
    return {
        f"`{argv[0]}`, files (200, 2,000), a tenth of them consumers": timed(
            project, *argv, rounds=1
        )
        for argv in commands
    }


def archive(root, scale):
    project = Project(root).copy_example("quote").generate()
    project.write("in.jsonl", f"{json.dumps(QUOTE)}\n".encode() * 100_000 * scale)
    return usage(
        project, *COMMAND, "adapt", "quote", "--to", "1", "in.jsonl", "--into", "out.jsonl"
    )


def run(project):
    root = project.root
    header("Commands", "work", "usual size", "ten times that")
    for measure in (at_size, on_consumers):
        usual, large = (measure(root / f"{measure.__name__}{scale}", scale) for scale in (1, 10))
        for name in usual:
            row(name, shown(usual[name]), shown(large[name]))
    used = [archive(root / f"archive{scale}", scale) for scale in (1, 10)]
    work = "`adapt`, quotes as JSON Lines (100,000, 1,000,000)"
    row(work, *(shown(one.cpu_seconds) for one in used))
    row("the memory of its largest process", *(f"{one.megabytes} MB" for one in used))
    row("`--help`", shown(timed(project, "--help")), "")
    public_data()
    header("Many schemas")
    eiffel(Project(root / "eiffel"))
