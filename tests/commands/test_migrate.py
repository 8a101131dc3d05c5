"""`migrate`, by behaviour: the same answers on the adapted payloads, or a question and no change."""

import shutil

import pytest

from tests.support.consumers import assert_same_answers
from tests.support.project import REPOSITORY, Project

QUOTES = [
    {"schema_version": 1, "sku": sku, "price_minor": n, "currency": "USD"}
    for sku, n in (("A", 1500), ("B", 99))
]
USERS = [
    {"id": 42, "name": "Example User", "email": "user@example.com", "status": s}
    for s in ("active", "suspended")
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("migrate")).copy_example("quote").copy_example("user")
    shutil.copytree(REPOSITORY / "tests/golden/moves", project.root / "specs/moves")
    return project.generate()


@pytest.fixture
def code(built):
    shutil.rmtree(built.root / "app", ignore_errors=True)
    return built


def migrate(project, name="quote", *options):
    source, target = {"quote": ("1", "3"), "user": ("1.0.0", "3.0.0"), "moves": ("1", "2")}[name]
    return project.run("migrate", name, "--from", source, "--to", target, "app", *options)


def test_quote_consumer_moves_from_1_to_3(code):
    assert_same_answers(code, "quote", "checkout", "1", "3", QUOTES)


def test_user_consumer_moves_from_1_0_0_to_3_0_0(code):
    assert_same_answers(code, "user", "directory", "1.0.0", "3.0.0", USERS)


def test_diff_is_printed_and_formatting_stays(code):
    before = b"\xef\xbb\xbffrom generated  import quote  # Ours.\r\n\r\ntotal = (quote . parse_v1( x )\r\n    .price_minor )  # Cents."
    path = code.write("app/main.py", before)
    assert (
        "+total = (quote . parse_v3( x )\r\n+    .amount_minor )  # Cents.\n\\ No newline"
        in migrate(code).stdout
    )
    assert path.read_bytes() == before
    migrate(code, "quote", "--write")
    assert path.read_bytes() == before.replace(b"v1", b"v3").replace(b"price", b"amount")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "quote",
            "import generated.quote as g\ng.parse_v1(x).price_minor",
            "import generated.quote as g\ng.parse_v3(x).amount_minor",
        ),
        (
            "quote",
            "from generated.quote.v1.models import QuoteV1 as Q\nQ.model_validate(x).price_minor",
            "from generated.quote.v3.models import QuoteV3 as Q\nQ.model_validate(x).amount_minor",
        ),
        (
            "quote",
            "from ..generated.quote import parse_v1\nread = parse_v1\nread(x).price_minor",
            "from ..generated.quote import parse_v3\nread = parse_v3\nread(x).amount_minor",
        ),
        (
            "user",
            "from generated import user\nuser.adapt(x, to='1.0.0').get('status')",
            "from generated import user\nuser.adapt(x, to='3.0.0')['status'].get('value')",
        ),
        (
            "moves",
            "from generated import moves\nm = moves.check_v1(x)\n'left' in m and m['left'] + m['right']",
            "from generated import moves\nm = moves.check_v2(x)\n'right' in m and m['right'] + m['left']",
        ),
        (
            "quote",
            "from generated import quote\nquote.parse(x).sku, quote.parse_v2(x).amount_minor",
            None,
        ),
        (
            "quote",
            "from generated import quote\ndef f(quote):\n    return quote.parse_v1(x).price_minor",
            None,
        ),
        ("user", "from generated import user\nuser.Reader().read(x).status.value", None),
    ],
)
def test_rewrites(code, name, before, after):
    code.write("app/main.py", before)
    done = migrate(code, name, "--write")
    assert (done.status, code.read("app/main.py")) == (0, after or before), done.said


@pytest.mark.parametrize(
    ("name", "statement", "words"),
    [
        ("quote", "quote.check_v1(x)['price_minor']", "to a digit string"),
        ("quote", "q.schema_version", "another value"),
        ("quote", "print(q)", "cannot be followed"),
        ("quote", "q.model_dump()", "cannot be followed"),
        ("quote", "getattr(q, 'price_minor', 0)", "cannot be followed"),
        ("quote", "cache['a'] = q", "cannot be followed"),
        ("quote", "(q if x else fallback()).price_minor", "not always a payload"),
        ("quote", "sorted([q], key=by_price)", "cannot be followed"),
        ("quote", "send(callback=lambda: q)", "cannot be followed"),
        ("quote", "run(quote.parse_v1)", "cannot be followed"),
        ("quote", "pending: Queue[quote.QuoteV1] = Queue()", "cannot be followed"),
        ("quote", "class Mine(quote.QuoteV1): ...", "cannot be followed"),
        ("quote", "f'{q.price_minor=}'", "prints the field's name"),
        ("quote", "quote.parse(x).price_minor", "any version"),
        ("quote", "quote.parse_v1({'schema_version': 1})", "written out"),
        ("quote", "quote.QuoteV1(**x)", "builds"),
        ("quote", "quote.v2_to_v1(x)", "still needed"),
        ("quote", "quote.check(x, source='1')", "names version 1"),
        ("quote", "quote.adapt_json(y, to='1')", "names version 1"),
        ("quote", "old = '1'; quote.restore(y, z, old, '3')", "names version 1"),
        ("quote", "quote.restore(q, z, '2', '3')", "cannot be followed"),
        ("quote", "quote.check(y)['price_minor']", "any version"),
        ("quote", "quote.consumers.old_exact(x)", "set `reads`"),
        ("quote", "from generated.quote import *", "import the names"),
        ("user", "user.check_v1_0_0(x)[key]", "cannot be followed"),
        ("user", "user.check_v1_0_0(x)['status'] = 'active'", "written here"),
        ("user", "user.Reader().read(x).status == 'active'", "any version"),
        ("moves", "moves.check_v1(x).get('city')", "may be absent"),
        ("moves", "meta = moves.parse_v1(x).meta; meta.author", "moves out of this value"),
    ],
)
def test_questions(code, name, statement, words):
    text = f"from generated import moves, quote, user\nq = quote.parse_v1(x)\n{statement}\nq.price_minor\n"
    code.write("app/main.py", text)
    done = migrate(code, name, "--write", "--output", "json")
    assert (done.status, code.read("app/main.py")) == (1, text)
    assert any(one["line"] == 3 and words in one["message"] for one in done.json["questions"]), (
        done.said
    )


def test_field_that_is_gone(code):
    code.write("app/main.py", "from generated import user\nuser.parse_v3_0_0(x).score")
    done = code.run("migrate", "user", "--from", "3.0.0", "--to", "1.0.0", "app")
    assert (done.status, done.stdout) == (1, "")
    assert "app/main.py:2:1: score is gone in version 1.1.0" in done.stderr


def test_truth_of_a_dict_that_loses_its_keys_is_a_question(code):
    code.write("app/main.py", "from generated import moves\nif moves.check_v1(x).get('meta'): ...")
    assert migrate(code, "moves").status == 1


@pytest.mark.parametrize(
    "reader",
    [
        "from app.client import fetch\nprint(fetch())",
        "import app.client\ndef show(client): return client.latest.status",
        "from app import client\nclient.fetch().status +",
    ],
)
def test_files_that_share_a_payload_move_together_or_not_at_all(code, reader):
    client = """
        from generated import user
        def fetch():
            return user.parse_v1_0_0(x)
        class Client:
            latest: user.UserV1_0_0
    """
    code.write("app/client.py", client)
    code.write("app/reader.py", reader)
    before = code.snapshot("app")
    done = migrate(code, "user", "--write")
    assert (done.status, code.snapshot("app")) == (1, before)
    assert "app/reader.py:2:" in done.stderr


def test_same_names_in_other_packages_are_told_apart(code):
    for shop in ("north", "south"):
        shutil.copytree(REPOSITORY / "tests/consumers/checkout", code.root / "app" / shop)
    code.write("app/poems.py", "def recite(book):\n    return book.quotes")
    done = migrate(code)
    assert (done.status, done.stderr) == (0, "--write would rewrite 4 files.\n")


def test_file_that_does_not_parse_is_reported_and_the_others_move(code):
    code.write("app/broken.py", "from generated import quote\ndef (")
    code.write("app/unconcerned.py", "def (")
    code.write("app/main.py", "from generated import quote\nquote.parse_v1(x)")
    done = migrate(code, "quote", "--write")
    assert (done.status, "app/broken.py:2" in done.stderr, "unconcerned" in done.stderr) == (
        1,
        True,
        False,
    )
    assert "parse_v3" in code.read("app/main.py")


@pytest.mark.parametrize("terms", [150, 260, 1000])
def test_long_expression_is_moved_or_reported(code, terms):
    text = "from generated import quote\nquote.parse_v1(x).price_minor" + " + 1" * terms
    code.write("app/main.py", text)
    done = migrate(code, "quote", "--write")
    moved = text.replace("v1", "v3").replace("price", "amount")
    assert (done.status, code.read("app/main.py")) in ((0, moved), (1, text))


def test_scan(code):
    code.write(
        "app/main.py",
        """\
        from generated import quote, user
        u = user.parse_v2_0_0(x)
        print(u.name, u.status.value, u.score, u.field_internal)
        quote.check_v1(x)["sku"], other.price_minor
        """,
    )
    done = code.run("scan", "app")
    assert done.stdout.splitlines()[:7] == [
        "app/main.py:2: user 2.0.0",
        "app/main.py:3: user 2.0.0 _internal (private)",
        "app/main.py:3: user 2.0.0 name (deprecated)",
        "app/main.py:3: user 2.0.0 score (experimental)",
        "app/main.py:3: user 2.0.0 status.value",
        "app/main.py:4: quote 1",
        "app/main.py:4: quote 1 sku",
    ]
    assert (
        "app/main.py:2: the code reads user 2.0.0, and no consumer is listed for it" in done.stdout
    )
    assert (
        "old_exact needs currency, payable_total, which the scanned code does not read"
        in done.stdout
    )
    assert (done.status, code.run("scan", "app", "--strict").status) == (0, 1)
