"""The largest real inputs: two of GitHub's documents, and two of dbt's manifests."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass

from tests.bench.inputs import public_data
from tests.bench.timing import header, row, versus
from tests.support.project import COMMAND

PEER = "datamodel-code-generator"
PACKAGE = "@octokit/openapi@24.0.0"
RELEASES = ("ghes-3.18.json", "ghes-3.19.json")
ROUNDS = 3


@dataclass(order=True)
class Cost:
    seconds: float
    """By the wall clock, which is what a user waits for."""
    megabytes: int


def cost(project, *argv, status=0):
    start = time.perf_counter()
    process = subprocess.Popen([*map(str, argv)], cwd=project.root, stdout=subprocess.DEVNULL)
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    assert process.returncode == status, argv
    return Cost(time.perf_counter() - start, usage.ru_maxrss >> 10)


def models(project, file):
    options = ["--input-file-type", "openapi", "--output-model-type", "pydantic_v2.BaseModel"]
    options += ["--formatters", "ruff-format", "--input", file, "--output", "models.py"]
    return cost(project, sys.executable, "-m", "datamodel_code_generator", *options)


def fetched(project):
    archive = project.spawn("npm", "pack", "--silent", PACKAGE).stdout.strip()
    members = [f"package/generated/{name}" for name in RELEASES]
    assert project.spawn("tar", "xzf", archive, *members).status == 0
    return members


def one_round(project, files):
    for folder in ("specs", "generated", ".schemashim_cache"):
        shutil.rmtree(project.root / folder, ignore_errors=True)
    costs = {file: models(project, file) for file in files}
    costs["diff"] = cost(project, *COMMAND, "diff", *files, status=1)
    costs["draft"] = cost(project, *COMMAND, "draft", "ghes", *files, "--accept")
    costs["generate"] = cost(project, *COMMAND, "generate")
    rule = "request.create_request"
    project.edit("specs/ghes/contract.yaml", f'{rule}"}}', f'{rule}", default: false}}')
    costs["edit"] = cost(project, *COMMAND, "generate")
    manifests = sorted(public_data().glob("dbt/*.json"))
    costs["dbt"] = cost(project, *COMMAND, "draft", "dbt", *manifests, "--accept")
    return costs


def run(project):
    files = fetched(project)
    rounds = [one_round(project, files) for _ in range(ROUNDS)]
    median = {name: sorted(one[name] for one in rounds)[ROUNDS // 2] for name in rounds[0]}
    both, one = sum(median[file].seconds for file in files), median[files[-1]]
    header("GitHub Enterprise Server, 3.18 and 3.19")
    versus("`generate` from nothing", f"{PEER}, both", median["generate"].seconds, both)
    versus("`generate` after an edit to one rule", f"{PEER}, both", median["edit"].seconds, both)
    versus("`diff`", f"{PEER}, one", median["diff"].seconds, one.seconds)
    versus("`draft --accept`", f"{PEER}, one", median["draft"].seconds, one.seconds)
    ours, theirs = median["generate"].megabytes, one.megabytes
    work = "the peak memory of `generate`"
    row(work, f"{PEER}, one", f"{ours} MB", f"{theirs} MB", f"{theirs / ours:.2f}x")
    row("`draft --accept` of dbt's manifests", "", f"{median['dbt'].seconds:.3g} s", "", "")
