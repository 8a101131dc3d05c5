"""The largest real inputs: two of GitHub's documents, and two of dbt's manifests."""

import shutil
import sys

from tests.bench.inputs import public_data
from tests.bench.timing import header, row, versus
from tests.bench.usage import usage
from tests.support.project import COMMAND

PEER = "datamodel-code-generator"
PACKAGE = "@octokit/openapi@24.0.0"
RELEASES = ("ghes-3.18.json", "ghes-3.19.json")
ROUNDS = 3


def models(project, file):
    options = ["--input-file-type", "openapi", "--output-model-type", "pydantic_v2.BaseModel"]
    options += ["--formatters", "ruff-format", "--input", file, "--output", "models.py"]
    return usage(project, sys.executable, "-m", "datamodel_code_generator", *options)


def fetched(project):
    archive = project.spawn("npm", "pack", "--silent", PACKAGE).stdout.strip()
    members = [f"package/generated/{name}" for name in RELEASES]
    assert project.spawn("tar", "xzf", archive, *members).status == 0
    return members


def one_round(project, files):
    for folder in ("specs", "generated", ".schemashim_cache"):
        shutil.rmtree(project.root / folder, ignore_errors=True)
    costs = {file: models(project, file) for file in files}
    costs["diff"] = usage(project, *COMMAND, "diff", *files, status=1)
    costs["draft"] = usage(project, *COMMAND, "draft", "ghes", *files, "--accept")
    costs["generate"] = usage(project, *COMMAND, "generate")
    rule = "request.create_request"
    project.edit("specs/ghes/contract.yaml", f'{rule}"}}', f'{rule}", default: false}}')
    costs["edit"] = usage(project, *COMMAND, "generate")
    manifests = sorted(public_data().glob("dbt/*.json"))
    costs["dbt"] = usage(project, *COMMAND, "draft", "dbt", *manifests, "--accept")
    return costs


def run(project):
    files = fetched(project)
    rounds = [one_round(project, files) for _ in range(ROUNDS)]
    median = {name: sorted(one[name] for one in rounds)[ROUNDS // 2] for name in rounds[0]}
    wall = {name: one.wall_seconds for name, one in median.items()}
    both, one = sum(wall[file] for file in files), wall[files[-1]]
    header("GitHub Enterprise Server, 3.18 and 3.19")
    versus("`generate` from nothing", f"{PEER}, both", wall["generate"], both)
    versus("`generate` after an edit to one rule", f"{PEER}, both", wall["edit"], both)
    versus("`diff`", f"{PEER}, one", wall["diff"], one)
    versus("`draft --accept`", f"{PEER}, one", wall["draft"], one)
    ours, theirs = median["generate"].megabytes, median[files[-1]].megabytes
    work = "the peak memory of `generate`"
    row(work, f"{PEER}, one", f"{ours} MB", f"{theirs} MB", f"{theirs / ours:.2f}x")
    row("`draft --accept` of dbt's manifests", "", f"{wall['dbt']:.3g} s", "", "")
