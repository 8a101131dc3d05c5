"""A package's runtime leaves out what its contracts do not need, and nothing that they do."""

import shutil
from textwrap import dedent

from schemashim.backends.python.needs import without_unneeded
from tests.support.project import REPOSITORY

SOURCE = '''
class Reader:
    def read(self, value):
        # Few schemas have a union.
        if self.is_union:  # needs: anyOf oneOf
            return self._pick(value)
        return value

    def _pick(self, value):
        return self._first(value)

    def _first(self, value):
        return value[0]

    limit = 3  # needs: "limit="
    """How many."""
'''


def kept(code):
    return [line for line in without_unneeded(SOURCE, code.__contains__).split("\n") if line]


def test_statement_goes_with_its_comment_and_the_methods_that_only_it_uses():
    expected = """\
        class Reader:
            def read(self, value):
                return value"""
    assert kept("limit") == dedent(expected).split("\n")


def test_any_one_word_keeps_a_statement_and_the_mark_goes():
    lines = kept("oneOf")
    assert "        if self.is_union:" in lines
    assert "    def _first(self, value):" in lines
    assert "    limit = 3" not in lines
    assert kept("Reader(limit=2)")[-2:] == ["    limit = 3", '    """How many."""']


def test_each_golden_contract_passes_its_checks_in_a_package_of_its_own(project):
    packages = []
    for file in sorted(REPOSITORY.glob("tests/golden/*/contract.yaml")):
        number = len(packages)
        shutil.copytree(file.parent, project.root / f"specs{number}" / file.parent.name)
        packages.append(f"alone{number}")
        assert (
            project.run("generate", "--specs", f"specs{number}", "--out", packages[-1]).status == 0
        )
    assert len(packages) > 20
    for tool in (["pytest", "-q"], ["mypy", "--strict"]):
        done = project.python("-m", *tool, *packages)
        assert done.status == 0, done.said
