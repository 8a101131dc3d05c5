"""The generated operation tests of an API whose components refer to each other in circles."""

import sys
from xml.etree import ElementTree

from tests.bench.inputs import public_data
from tests.bench.timing import header, row, shown
from tests.bench.usage import usage


def run(project):
    documents = (public_data() / f"stripe/{release}.json" for release in ("2020-09", "2021-06"))
    done = project.run("draft", "sample", *documents, "--accept")
    assert done.status == 0, done.said
    # The draft rejects a product without a type. The later version has none, so three tests fail.
    guess = "{field: product.type, missing: reject,"
    project.edit("specs/sample/contract.yaml", guess, "{field: product.type, default: service,")
    project.generate()

    pytest = [sys.executable, "-m", "pytest", "--junitxml=tests.xml"]
    used = usage(project, *pytest, "generated/sample/test_operations.py")
    counts = ElementTree.parse(project.root / "tests.xml").find("testsuite").attrib
    assert counts["failures"] == counts["errors"] == "0", counts
    header("Generated operation tests", "API", "tests", "skipped", "time", "peak memory")
    row(
        "Stripe",
        counts["tests"],
        counts["skipped"],
        shown(used.cpu_seconds),
        f"{used.megabytes} MB",
    )
