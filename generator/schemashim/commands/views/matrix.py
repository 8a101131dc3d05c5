"""The matrix as tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from schemashim.backends import markdown
from schemashim.source.names import printable
from schemashim.testing.matrix import Cell

LEGEND = "C correct, R rejected openly, S silently wrong, E crashed or timed out"
_STYLES = {"C": "green", "R": "yellow", "S": "bold white on red", "E": "bold magenta"}


@dataclass(frozen=True)
class Grid:
    contract: str
    case: str
    consumers: list[str]
    rows: dict[str, list[Cell]]

    @property
    def title(self) -> str:
        return f"{self.contract}: {self.case}"

    @property
    def explained(self) -> list[Cell]:
        """The cells that need an explanation: every S and E, and every unexpected result."""
        cells = (cell for row in self.rows.values() for cell in row)
        return [cell for cell in cells if cell.result != cell.expected or cell.result in "SE"]

    @property
    def rejections(self) -> list[Cell]:
        return [
            cell
            for row in self.rows.values()
            for cell in row
            if cell.result == cell.expected == "R"
        ]


def grids(cells: list[Cell]) -> Iterator[Grid]:
    for (contract, case), own in groupby(cells, lambda cell: (cell.contract, cell.case)):
        rows = {output: list(row) for output, row in groupby(own, lambda cell: cell.output)}
        # In an API each type has its own consumers, and so its own table.
        tables: dict[tuple[str, ...], dict[str, list[Cell]]] = {}
        for output, row in rows.items():
            tables.setdefault(tuple(cell.consumer for cell in row), {})[output] = row
        yield from (Grid(contract, case, [*names], table) for names, table in tables.items())


def letter(cell: Cell) -> str:
    return cell.result if cell.result == cell.expected else f"{cell.result}, not {cell.expected}"


def explanation(cell: Cell) -> str:
    return (
        f"{cell.output} for {cell.consumer} is {letter(cell)}: {cell.reason or 'it was accepted'}"
    )


def summary(cells: list[Cell]) -> str:
    if not cells:
        return "There are no cells: a contract needs both cases and consumers."
    wrong = sum(cell.result != cell.expected for cell in cells)
    return (
        f"{wrong} of {len(cells)} cells are not as expected."
        if wrong
        else f"All {len(cells)} cells are as expected."
    )


def _never_correct(unproved: list[tuple[str, str]]) -> list[str]:
    mend = "Add a case with an output that it reads correctly."
    return [f"{contract}: {consumer} gets C nowhere. {mend}" for contract, consumer in unproved]


def print_matrix(cells: list[Cell], unproved: list[tuple[str, str]]) -> None:
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    if not console.is_terminal:
        console.width = 10_000
    for grid in grids(cells):
        table = Table(*map(printable, ["output", *grid.consumers]), box=None, pad_edge=False)
        for output, row in grid.rows.items():
            table.add_row(
                Text(printable(output)), *(Text(letter(c), _STYLES[c.result]) for c in row)
            )
        console.print(printable(grid.title), style="bold")
        console.print(table, soft_wrap=False)
        console.print()
        for cell in grid.rejections:
            console.print(printable(explanation(cell)), style="dim")
        for cell in grid.explained:
            console.print(
                printable(explanation(cell)), style=None if cell.result == cell.expected else "red"
            )
        console.print()
    console.print(f"{LEGEND}.\n{summary(cells)}" if cells else summary(cells))
    for line in _never_correct(unproved):
        console.print(printable(line), style="red")


def matrix_markdown(cells: list[Cell], unproved: list[tuple[str, str]]) -> str:
    blocks = []
    for grid in grids(cells):
        rows = [[output, *map(letter, row)] for output, row in grid.rows.items()]
        blocks += [
            f"### {markdown.escaped(grid.title)}",
            markdown.table(["output", *grid.consumers], rows),
        ]
        blocks.append(_list(grid.explained))
        if grid.rejections:
            blocks.append(
                f"<details><summary>Why each R</summary>\n\n{_list(grid.rejections)}\n\n</details>"
            )
    blocks += [f"{LEGEND}. {summary(cells)}", *map(markdown.escaped, _never_correct(unproved))]
    return "\n\n".join(filter(None, blocks))


def _list(cells: list[Cell]) -> str:
    return "\n".join(f"- {markdown.escaped(explanation(cell))}" for cell in cells)
