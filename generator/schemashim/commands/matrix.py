"""Fills in a contract's matrix. Real programs run in parallel, and each producer runs once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from schemashim.output.workers import cores
from schemashim.source.progress import announce
from schemashim.testing.matrix import Cell, Matrix

Result = TypeVar("Result")

_WORKERS = min(16, 2 * cores())


def cells_of(matrix: Matrix) -> list[Cell]:
    announce("Running the consumers")
    live = [(c.name, o.name) for c in matrix.cases.values() for o in c.outputs if o.command]
    _in_parallel(matrix, matrix.payload, live)
    names = matrix.cell_names()
    slow = [name for name in names if not callable(matrix.consumers[name[2]].reader)]
    done = dict(zip(slow, _in_parallel(matrix, matrix.cell, slow), strict=True))
    return [done.get(name) or matrix.cell(*name) for name in names]


def _in_parallel(
    matrix: Matrix, job: Callable[..., Result], calls: Iterable[tuple[str, ...]]
) -> list[Result]:
    with ThreadPoolExecutor(_WORKERS) as pool:
        try:
            return list(pool.map(lambda arguments: job(*arguments), calls))
        except BaseException:
            matrix.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
