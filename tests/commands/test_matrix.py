"""Real producers and consumers in the matrix."""

import shutil
import time

import pytest

from tests.support.project import COMMAND, obj

CONTRACT = """
    versions: {"1": {schema: a.json, fields: {total: {fact: total}}}}
    consumers: {real: {reads: "1", run: %s, timeout: %s}}
    cases: {one: {facts: {total: 1}, outputs: {plain: {version: "1", %s}}}}
"""
NODE = """
const quote = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(quote.schema_version === 1
  ? {product: quote.sku, currency: quote.currency, payable_total: quote.price_minor}
  : {error: "contract_mismatch"}));
"""


def cell(project, consumer, output="payload: {total: 1}", timeout=60):
    project.write("specs/sample/consumer.py", consumer)
    project.contract(CONTRACT % ("[python, consumer.py]", timeout, output), a=obj(total="integer"))
    [found] = project.generate().run("matrix", "--output", "json").json["cells"]
    return found["result"], found["reason"]


@pytest.mark.parametrize(
    ("consumer", "result", "reason"),
    [
        ("print(input())", "C", ""),
        ("""print('{"total": 1.0, "more": 2}')""", "C", ""),
        ("""print('{"total": true}')""", "S", "total: true, expected 1"),
        ("""print('{"total": "1"}')""", "S", 'total: "1", expected 1'),
        ("print('{}')", "S", "total: absent, expected 1"),
        (
            """print('{"error": "contract_mismatch"}')""",
            "R",
            "the consumer answered contract_mismatch",
        ),
        (
            """print('{"error": "no database"}')""",
            "E",
            'the consumer answered {"error": "no database"}',
        ),
        ("1 / 0", "E", "the consumer exited with 1: ZeroDivisionError: division by zero"),
        ("print(input()); exit(3)", "E", "the consumer exited with 3"),
        ("print('hello')", "E", "the consumer did not answer with a JSON object"),
        ("while True: print('x' * 100000)", "E", "the consumer wrote more than 32 MiB"),
    ],
)
def test_consumer(project, consumer, result, reason):
    assert cell(project, consumer) == (result, reason)


def is_running(pid):
    stat = f"/proc/{pid}/stat"
    for _ in range(100):
        try:
            with open(stat) as file:
                if file.read().rpartition(")")[2].split()[0] == "Z":
                    return False
        except OSError:
            return False
        time.sleep(0.05)
    return True


@pytest.mark.parametrize(("ending", "result"), [("print(input())", "C"), ("child.wait()", "E")])
@pytest.mark.parametrize(
    "leaving", ["env={}", pytest.param("start_new_session=True", marks=pytest.mark.slow)]
)
def test_no_process_is_left_behind(project, ending, result, leaving):
    consumer = f"import subprocess\nchild = subprocess.Popen(['sleep', '600'], {leaving})\nopen('pid', 'w').write(str(child.pid))\n{ending}"
    assert cell(project, consumer, timeout=3)[0] == result
    assert not is_running(project.read("specs/sample/pid"))


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("run: [python, -c, 'exit(2)']", "the producer exited with 2"),
        ("run: [python, -c, 'print(1, 2)']", "the producer did not answer in JSON"),
        ("run: ['echo 1; echo 2']", "the producer could not be started"),
    ],
)
def test_failed_producer_is_never_a_rejection(project, output, reason):
    result, found = cell(project, """print('{"error": "contract_mismatch"}')""", output)
    assert result == "E"
    assert found.startswith(reason)


def test_payload_file_saved_on_windows(project):
    project.write("specs/sample/one.json", b'\xef\xbb\xbf{\r\n"total": 1}\r\n')
    assert cell(
        project, "import json, sys; print(json.dumps(json.load(sys.stdin)))", "file: one.json"
    ) == ("C", "")


def test_programs_run_in_parallel(project):
    # Each waits for the other, so that run in turn they would time out.
    meet = "import os, sys\nopen(sys.argv[1], 'w')\nwhile not os.path.exists(sys.argv[2]): pass\nprint('{}')"
    text = """
        versions: {"1": {schema: a.json}}
        consumers: {a: {reads: "1", run: [python, meet.py, a, b]}, b: {reads: "1", run: [python, meet.py, b, a]}}
        cases: {one: {outputs: {plain: {version: "1", payload: {}}}}}
    """
    project.contract(text, a=obj()).write("specs/sample/meet.py", meet)
    assert project.generate().run("matrix").status == 0


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_node_consumer(quote_project):
    quote_project.write("specs/quote/consumer.js", NODE)
    quote_project.edit(
        "specs/quote/contract.yaml", "extra_keys: ignore", "run: [node, consumer.js]"
    )
    done = quote_project.generate().run("matrix", "--output", "json")
    assert (
        "".join(one["result"] for one in done.json["cells"] if one["consumer"] == "old_tolerant")
        == "CCRRSC"
    )
    assert done.status == 0


def test_live_producer_that_drops_the_tax_fails_with_s(quote_project):
    quote_project.generate().edit("specs/quote/producer.py", "TAX_PERCENT = 20", "TAX_PERCENT = 0")
    text, markdown = (
        quote_project.run("matrix"),
        quote_project.run("matrix", "--output", "markdown"),
    )
    assert text.status == markdown.status == 1
    assert "v1_live for old_exact is S, not C: payable_total: 1250, expected 1500" in text.stdout
    assert "| v1_live | S, not C | S, not C | R | R |" in markdown.stdout


def test_colour_only_on_a_terminal(quote_project):
    assert "\x1b" not in quote_project.generate().run("matrix").stdout
    coloured = quote_project.spawn(
        *COMMAND, "matrix", env={"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""}
    )
    assert "\x1b[32mC" in coloured.stdout


def test_stale_package_fails_the_matrix(quote_project):
    quote_project.generate().edit("specs/quote/contract.yaml", "v2_adapted", "renamed")
    done = quote_project.run("matrix")
    assert (done.status, "renamed" in done.stdout, "is stale" in done.stderr) == (1, True, True)


def test_same_shape_with_a_new_meaning_is_a_silent_error(project):
    text = """
        versions:
          "1": {schema: a.json, fields: {total: {fact: total, means: {unit: major}}}}
          "2": {schema: a.json, fields: {total: {fact: total, means: {unit: minor}}}}
        consumers: {old: {reads: "1"}, new: {reads: "2"}}
        cases:
          one:
            facts: {total: 15}
            outputs: {cents: {version: "2", payload: {total: 1500}, facts: {total: 1500}}}
    """
    cells = (
        project.contract(text, a=obj(total="integer"))
        .generate()
        .run("matrix", "--output", "json")
        .json["cells"]
    )
    assert [one["result"] for one in cells] == ["S", "C"]


@pytest.mark.parametrize(
    "cases", ["{}", "{one: {facts: {}, outputs: {new: {version: '2', payload: text}}}}"]
)
def test_consumer_that_is_correct_nowhere_fails(project, cases):
    text = f"""
        versions: {{"1": {{schema: a.json}}, "2": {{schema: b.json}}}}
        consumers: {{ledger: {{reads: "1"}}}}
        cases: {cases}
    """
    project.contract(text, a={"type": "object"}, b={"type": "string"}).generate()
    done = project.run("matrix")
    assert (done.status, "sample: ledger gets C nowhere." in done.stdout) == (1, True)
