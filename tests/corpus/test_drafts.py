"""Real formats, drafted with --accept from the files that their authors publish."""

import pytest

from tests.corpus.data import DATA, read
from tests.support.project import exactly

pytestmark = pytest.mark.skipif(not DATA.exists(), reason="needs the shared data")


def drafted(project, *references):
    done = project.run("draft", "sample", *references, "--accept")
    assert done.status == 0, done.said
    return project.sample()


def test_stripe_customer_has_no_invented_moves_and_passes_its_tests(project):
    files = (DATA / f"stripe/{release}.json" for release in ("2020-09", "2021-06"))
    sample = drafted(project, *(f"{file}#/components/schemas/customer" for file in files))
    assert ", new: " not in project.read("specs/sample/contract.yaml")
    customer = read("stripe/fixtures-2021-06.json")["resources"]["customer"]
    assert sample.adapt(customer, to="2020-09", source="2021-06") == customer
    assert sample.parse(customer, source="2021-06").model_dump(by_alias=True) == customer
    for tool in (["pytest", "-q"], ["mypy", "--strict"]):
        done = project.python("-m", *tool, "generated")
        assert done.status == 0, done.said[-5000:]


def test_health_check_from_its_crd_needs_one_edit_to_give_each_twin(project):
    done = project.run("draft", "sample", DATA / "cluster-api/machinehealthchecks.yaml", "--accept")
    assert done.status == 0, done.said
    # Neither the names nor the descriptions of these two are alike.
    limit = "spec.remediation.triggerIf.unhealthyLessThanOrEqualTo"
    project.edit("specs/sample/contract.yaml", "- {old: spec.maxUnhealthy}", "")
    project.edit(
        "specs/sample/contract.yaml",
        f"{{new: {limit}}}",
        f"{{old: spec.maxUnhealthy, new: {limit}}}",
    )
    sample = project.sample()
    for name in ("control-plane", "remediation", "workers"):
        old, new = (read(f"cluster-api/samples/{name}.v1beta{n}.json") for n in (1, 2))
        adapted = sample.adapt(old, to="v1beta2")
        assert exactly(sample.adapt(adapted, to="v1beta1")) == exactly(old)
        adapted["metadata"].pop("annotations", None)  # The stash has spellings such as `300s`.
        assert exactly(adapted) == exactly(new)


def test_mcp_tool_keeps_its_parameters(project):
    references = [
        f"{path}#/{'$defs' if '$defs' in read(path) else 'definitions'}/Tool"
        for path in sorted(DATA.glob("mcp/*.json"))
    ]
    sample = drafted(project, *references)
    tools = [read(path) for path in sorted(DATA.glob("mcp/examples-*/Tool/*.json"))]
    assert tools
    for tool in tools:
        tool.pop("outputSchema", None)  # That of a list has no older form, and is rejected.
        oldest = sample.adapt(tool, to="2024-11-05", source="2026-07-28")
        assert oldest["inputSchema"] == tool["inputSchema"]


def test_bill_of_materials_goes_up_with_both_markers(project):
    sample = drafted(project, *sorted(DATA.glob("cyclonedx/schemas/bom-*")))
    address = "http://cyclonedx.org/schema/bom-{}.schema.json"
    bom = {"bomFormat": "CycloneDX", "version": 1}
    old = bom | {"specVersion": "1.4", "$schema": address.format("1.4")}
    assert sample.adapt(old, to="1.6") == bom | {
        "specVersion": "1.6",
        "$schema": address.format("1.6"),
    }


def test_notebooks_get_their_marker_and_their_cells(project):
    sample = drafted(project, *sorted(DATA.glob("nbformat/schemas/*")))
    assert sample.VERSIONS == ("3.0", "4.0", "4.1", "4.2", "4.3", "4.4", "4.5")
    cell = {"cell_type": "markdown", "metadata": {}, "source": "Hello"}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    new = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
    assert sample.adapt(old, to="4.4") == new


def test_stripes_documents_need_no_skipped_operation(project):
    drafted(project, DATA / "stripe/2020-09.json", DATA / "stripe/2021-06.json")
    assert "skip:" not in project.read("specs/sample/contract.yaml")
