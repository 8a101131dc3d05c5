"""`adapt`, on files and stdin."""

import gzip
import json
import os
import pty
import resource
import signal
import subprocess

import pytest

from tests.support.project import COMMAND, Project, obj


def line(version, number):
    key, amount = (
        ("price_minor" if version == 1 else "amount_minor"),
        (str(number) if version == 3 else number),
    )
    record = {"schema_version": version, "sku": "A", key: amount, "currency": "USD"}
    return json.dumps(record, separators=(",", ":")) + "\n"


MIXED = "".join(line(n % 3 + 1, n) for n in range(40_000))
ALL_V2 = "".join(line(2, n) for n in range(40_000))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("archive")).copy_example("quote")
    rules = "[{field: price, convert: {scale: 100}}, {new: lang, default: {param: lang}}]"
    return project.pair(
        obj(price="number", big={"minimum": 0}), obj(price="number", big={}, lang="string"), rules
    ).generate()


def adapt(project, *arguments, **options):
    return project.spawn(*COMMAND, "adapt", "quote", "--to", "2", *arguments, **options)


def test_mixed_versions_in_order_on_several_workers(shared, tmp_path):
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(MIXED.encode()))
    done = adapt(
        shared, tmp_path / "in.jsonl.gz", "--into", tmp_path / "out.jsonl.gz", "--workers", "3"
    )
    assert done.stderr == "40000 read, 40000 written, 0 rejected.\n"
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode() == ALL_V2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        (line(1, 5) + line(3, 6).strip(), line(2, 5) + line(2, 6)),
        (
            f"\ufeff\r\n{line(1, 5)}\n \n{line(3, 6)}".replace("}\n", "}\r\n"),
            line(2, 5) + line(2, 6),
        ),
        (json.dumps(json.loads(line(1, 5)), indent=2), line(2, 5)),
    ],
)
def test_stdin(shared, text, expected):
    done = adapt(shared, stdin=text)
    assert (done.status, done.stdout) == (0, expected)


def test_numbers_keep_their_exact_value(shared):
    untouched = (
        f'"big":{"7" * 5000},"fine":0.10000000000000000000001,"huge":1e+400,"text":"{"7" * 5000}"'
    )
    arguments = ["adapt", "sample", "--from", "1", "--to", "2", "--param", "lang=en"]
    done = shared.spawn(
        *COMMAND, *arguments, stdin=f'{{"price":0.1234567890123456789012,{untouched}}}'
    )
    assert done.stdout == f'{{"price":12.34567890123456789012,{untouched},"lang":"en"}}\n', (
        done.stderr
    )


def test_bad_record_stops_the_run_and_leaves_no_output(shared, tmp_path):
    (tmp_path / "in.jsonl").write_text(MIXED + "\n" + line(3, -1) + MIXED)
    (tmp_path / "out.jsonl").write_text("earlier")
    done = adapt(shared, tmp_path / "in.jsonl", "--into", tmp_path / "out.jsonl")
    assert done.status == 1
    assert "in.jsonl:40002: contract_mismatch: amount_minor" in done.stderr
    assert sorted(os.listdir(tmp_path)) == ["in.jsonl", "out.jsonl"]
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


def test_rejects_are_kept_whole(shared, tmp_path):
    (tmp_path / "in.jsonl").write_bytes(
        b'{"cut": \n' + line(1, 5).encode() + line(9, 6).encode() + b"\xff\n"
    )
    done = adapt(shared, tmp_path / "in.jsonl", "--rejects", tmp_path / "bad.jsonl")
    assert (done.status, done.stdout, done.stderr) == (
        1,
        line(2, 5),
        "4 read, 1 written, 3 rejected.\n",
    )
    rejects = map(json.loads, (tmp_path / "bad.jsonl").read_text().splitlines())
    assert [
        (one["line"], one["code"], one.get("record") or one["record_base64"]) for one in rejects
    ] == [
        (1, "invalid_json", '{"cut": '),
        (3, "unsupported_version", line(9, 6).strip()),
        (4, "invalid_json", "/w=="),
    ]


@pytest.mark.parametrize("cut", ['{"sku": "A",', '{"sku": "' + r"{\"a\": 1}," * 100_000], ids=len)
def test_first_lines_that_are_cut_off_cost_only_themselves(shared, tmp_path, cut):
    done = adapt(shared, "--rejects", tmp_path / "bad", stdin=f"{cut}\n" * 2 + line(1, 5) * 2)
    assert done.stderr == "4 read, 2 written, 2 rejected.\n"


@pytest.mark.parametrize("count", [2, 12_000])
@pytest.mark.parametrize("is_indented", [True, False])
def test_a_jsonl_file_may_hold_one_array_on_many_lines(shared, tmp_path, count, is_indented):
    text = "[" + ",".join(line(1, n) for n in range(count)) + "]"
    text = json.dumps(json.loads(text), indent=2) if is_indented else text
    (tmp_path / "in.jsonl").write_text(text)
    done = adapt(shared, tmp_path / "in.jsonl")
    assert (done.status, done.stdout) == (0, "".join(line(2, n) for n in range(count)))


@pytest.mark.parametrize(("cut", "count"), [("[1,", 1), ("[", 2)])
def test_a_cut_array_in_a_jsonl_file_costs_only_its_line(shared, tmp_path, cut, count):
    (tmp_path / "in.jsonl").write_text(f"{cut}\n" + line(1, 5) * count)
    done = adapt(shared, tmp_path / "in.jsonl", "--rejects", tmp_path / "bad")
    assert (done.status, done.stdout) == (1, line(2, 5) * count)


def test_source_is_for_the_records_without_a_marker_and_hooks_print_to_stderr(project):
    project.write(
        "specs/sample/hooks.py", "print('loaded')\ndef same(n):\n    print(n)\n    return n"
    )
    rules = "[{field: n, convert: {up: same, down: same}}, {new: rate, default: {param: rate}}]"
    new = obj(n="integer", v={"const": 2}, rate="number")
    project.pair(obj(n="integer"), new, rules, top="version_field: v").generate()
    argv, records = [*COMMAND, "adapt", "sample", "--to", "2", "--from", "1"], '{"n":1}\n{"v":2}\n'
    done = project.spawn(*argv, "--param", "rate=0.12345678901234567890123", stdin=records)
    assert done.stdout == '{"n":1,"v":2,"rate":0.12345678901234567890123}\n{"v":2}\n'
    assert project.spawn(*argv, "--rejects", "bad.jsonl", stdin=records).status == 2


def test_utf_16_is_named(shared, tmp_path):
    (tmp_path / "in.jsonl").write_text(line(1, 5), "utf-16")
    assert adapt(shared, tmp_path / "in.jsonl").stderr.endswith("UTF-16. Save it as UTF-8.\n")


def test_cut_gzip_is_an_error(shared, tmp_path):
    (tmp_path / "in.gz").write_bytes(gzip.compress(MIXED.encode())[:-500])
    done = adapt(
        shared, tmp_path / "in.gz", "--into", tmp_path / "out", "--rejects", tmp_path / "bad"
    )
    assert (done.status, "gzip data is damaged" in done.stderr, os.listdir(tmp_path)) == (
        1,
        True,
        ["in.gz"],
    )


def test_full_disk_damages_nothing(shared, tmp_path):
    (tmp_path / "out.jsonl").write_text("earlier")
    done = adapt(
        shared,
        "--into",
        tmp_path / "out.jsonl",
        stdin=MIXED,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)),
    )
    assert (done.status, done.stderr) == (1, "File too large\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_kill_damages_nothing_and_leaves_no_worker(shared, tmp_path, death):
    (tmp_path / "out.jsonl").write_text("earlier")
    argv = [
        *COMMAND,
        "adapt",
        "quote",
        "--to",
        "2",
        "--into",
        tmp_path / "out.jsonl",
        "--workers",
        "2",
    ]
    # A signal that the test run ignores, as under nohup, would be ignored by the command too.
    with subprocess.Popen(
        ["env", "--default-signal", *argv],
        cwd=shared.root,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdin.write(MIXED.encode() * 2)
        process.stdin.flush()
        process.send_signal(death)
        process.stdin.close()
        # It ends only when every process that shares it has gone.
        assert b"Traceback" not in process.stderr.read()
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert death == signal.SIGKILL or os.listdir(tmp_path) == ["out.jsonl"]


@pytest.mark.parametrize("option", ["--into", "--rejects"])
def test_input_is_never_overwritten(shared, tmp_path, option):
    (tmp_path / "in.jsonl").write_text(line(1, 5))
    assert adapt(shared, tmp_path / "in.jsonl", option, tmp_path / "in.jsonl").status == 2
    assert (tmp_path / "in.jsonl").read_text() == line(1, 5)


def test_progress_bar_on_a_terminal(shared, tmp_path):
    (tmp_path / "in.jsonl").write_text(line(1, 5))
    ours, theirs = pty.openpty()
    argv = [*COMMAND, "adapt", "quote", "--to", "2", tmp_path / "in.jsonl"]
    done = subprocess.run(
        argv,
        cwd=shared.root,
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
        check=True,
    )
    assert done.stdout.decode() == line(2, 5)
    assert b"Adapting" in os.read(ours, 10_000)


def test_stale_package_is_not_used(quote_project):
    quote_project.generate().edit("specs/quote/v2.schema.json", '"minimum": 0', '"minimum": 1')
    assert "is stale" in adapt(quote_project).stderr


def test_a_top_level_array_holds_payloads(shared, tmp_path):
    array = f"[\n{line(1, 5)},\n{line(3, '1.5')},\n{line(3, 7)}]"
    done = adapt(shared, "--rejects", tmp_path / "bad.jsonl", stdin=array)
    assert (done.status, done.stdout) == (1, line(2, 5) + line(2, 7))
    reject = json.loads((tmp_path / "bad.jsonl").read_text())
    assert (reject["element"], reject["record"]) == (1, line(3, "1.5").strip())


def test_an_array_is_one_payload_where_the_schema_says_so(project):
    project.contract("versions: {'1': {schema: a.json}}", a={"type": "array"}).generate()
    done = project.spawn(*COMMAND, "adapt", "sample", "--from", "1", "--to", "1", stdin="[1, 2]")
    assert done.stdout == "[1,2]\n"


def test_reports_are_utf_8_in_any_locale(shared):
    done = adapt(
        shared, stdin=line(2, 5).replace("{", '{"ü": 1,'), env={"PYTHONIOENCODING": "ascii"}
    )
    assert "contract_mismatch: ü:" in done.stderr
