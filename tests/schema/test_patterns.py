"""Patterns mean what they do in ECMA 262, or are refused."""

import json
import shutil
import subprocess
from contextlib import suppress
from random import Random

import pytest

from schemashim.runtime.validation import compile_schema
from schemashim.schema.patterns import BadPattern, portable
from schemashim.source.findings import Refused
from tests.schema.reading import read_schema, verdicts


@pytest.mark.parametrize(
    ("pattern", "fits", "does_not"),
    [
        (r"^\<a\>$", "<a>", "a"),
        (r"a\b", "aé", "ab"),
        (r"a\B", "ab", "aé"),
        (r"^[\w-.]+$", "a-b.c", "a,b"),
        (r"^[a-z\_]+$", "a_b", "a\\b"),
        (r"^\d$", "3", "٣"),
        (r"^\s$", "\ufeff", "\x85"),
        ("^.$", "😀", "\r"),
        ("a$", "a", "a\n"),
        ("^[^]$", "\n", ""),
        ("(?<=a+)b", "aab", "b"),
        (r"^\p{L}$", "é", "1"),
        ("^{id}$", "{id}", "id"),
    ],
)
def test_meaning(tmp_path, pattern, fits, does_not):
    assert verdicts(read_schema(tmp_path, {"pattern": pattern}), fits, does_not) == [True, False]
    keyed = read_schema(tmp_path, {"patternProperties": {pattern: False}})
    assert verdicts(keyed, {fits: 1}, {does_not: 1}) == [False, True]


@pytest.mark.parametrize("pattern", [r"^[a-z0-9_-]+(\.\d{1,3})?$", r"^https?:\/\/", r"(a|b)\1"])
def test_ordinary_patterns_stay_as_written(pattern):
    assert portable(pattern) == pattern


@pytest.mark.parametrize(
    "pattern",
    [
        r"\Aa",
        "(?i)a",
        "[[:alpha:]]",
        "a++",
        "a{,3}",
        r"\p{Greek}",
        r"(a)+\1",
        r"\1(a)",
        "[b-a]",
        "a\\",
        "[a",
    ],
)
def test_what_engines_disagree_on_is_refused(tmp_path, pattern):
    with pytest.raises(Refused, match=r"api\.json:2:13: invalid_schema: pattern cannot be used"):
        read_schema(tmp_path, {"pattern": pattern})


@pytest.mark.parametrize(
    ("written", "respelt"),
    [
        (r"\A(?P<n>[[:digit:]x])\z", "^(?<n>[0-9x])$"),
        (r"(?i:a[b-d_-])e", r"(?:[aA][b-d_\-B-D])e"),
        (r"\pL\p{Greek}", r"\p{L}\p{Script=Greek}"),
    ],
)
def test_the_syntax_of_go_and_rust(written, respelt):
    assert portable(written, re2=True) == respelt


def test_two_spellings_of_one_pattern_both_hold(tmp_path):
    members = {r"\_": {"minimum": 1}, "_": {"maximum": 3}}
    schema = read_schema(tmp_path, {"patternProperties": members})
    assert verdicts(schema, {"_": 0}, {"_": 2}, {"_": 4}) == [False, True, False]


PIECES = r"a b é - . ^ $ | ( ) (?: (?= (?<! \1 [ [^ ] * + ? {2} { } \b \B \d \s \S \w \W \- \< \. && (a|b) [\w-.]"
IN_NODE = """
const [texts, pairs] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const run = (...args) => texts.map((text) => new RegExp(...args).test(text));
console.log(JSON.stringify(pairs.map(([written, respelt]) => [run(written), run(respelt, "u")])));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_random_patterns_agree_with_node():
    random, pairs = Random(1), []
    texts = ["".join(random.choices("aabé-.<&{ \n\r1", k=random.randint(0, 4))) for _ in range(40)]
    for _ in range(2000):
        written = "".join(random.choices(PIECES.split(), k=random.randint(1, 6)))
        with suppress(BadPattern):
            pairs.append((written, portable(written)))
    sent = json.dumps([texts, pairs])
    answer = subprocess.check_output(["node", "-e", IN_NODE], input=sent, text=True, timeout=60)
    assert len(pairs) > 500
    for (written, respelt), in_node in zip(pairs, json.loads(answer), strict=True):
        own = list(map(compile_schema({"pattern": respelt}).is_valid, texts))
        assert in_node == [own, own], written
