"""Leaves out of the runtime the statements for which a package's contracts have no use.

Such a statement has a comment like `# needs: anyOf oneOf`, and is kept where the generated code has
any of those words. A user's text that happens to hold one only keeps more than is needed.
"""

import ast
import re
import shlex
from collections.abc import Callable, Iterator

MARK = re.compile(r"  # needs: (.+)$", re.MULTILINE)


def without_unneeded(source: str, is_in_code: Callable[[str], bool]) -> str:
    """A private method goes with the last statement that uses it."""
    lines = dict(enumerate(source.split("\n"), 1))
    marks = {number: mark[1] for number, line in lines.items() if (mark := MARK.search(line))}
    unneeded = [n for n, words in marks.items() if not any(map(is_in_code, shlex.split(words)))]
    nodes = [*ast.walk(ast.parse(source))] if unneeded else []
    spans = [*_spans(nodes, lines)]
    while unneeded:
        for number in unneeded:
            for gone in min((span for span in spans if number in span), key=len):
                lines.pop(gone, None)
        unneeded = [one.lineno for one in _orphans(nodes, lines) if one.lineno in lines]
    return MARK.sub("", "\n".join(lines.values()))


def _spans(nodes: list[ast.AST], lines: dict[int, str]) -> Iterator[range]:
    """The lines of each statement, with its decorators, the comment above and the text below."""
    for parent in nodes:
        statements = [one for one in ast.iter_child_nodes(parent) if isinstance(one, ast.stmt)]
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            start = [*getattr(statement, "decorator_list", ()), statement][0].lineno
            while lines.get(start - 1, "").lstrip().startswith("#"):
                start -= 1
            last = following if following and is_remark(following) else statement
            yield range(start, (last.end_lineno or start) + 1)


def _orphans(nodes: list[ast.AST], lines: dict[int, str]) -> Iterator[ast.FunctionDef]:
    private = [one for one in nodes if isinstance(one, ast.Attribute) and one.attr[0] == "_"]
    for method in (one for one in nodes if isinstance(one, ast.FunctionDef)):
        own = range(method.lineno, (method.end_lineno or 0) + 1)
        uses = {one.lineno for one in private if one.attr == method.name}.difference(own)
        if uses and uses.isdisjoint(lines):
            yield method


def is_remark(statement: ast.stmt) -> bool:
    """A docstring, or the text that describes the assignment above it."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
