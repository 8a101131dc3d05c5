"""Times contenders in turns, so that noise falls on all alike, and prints tables."""

import gc
import resource
import statistics
import time
import timeit
from functools import partial

ROUNDS = 15
ROUND_SECONDS = 0.02


def side_by_side(contenders):
    """The median CPU seconds of one call of each."""
    # The collector stays on, as in a program, but need not walk the peers' many modules.
    gc.collect()
    gc.freeze()
    timers = {
        name: timeit.Timer(call, "gc.enable()", time.process_time)
        for name, call in contenders.items()
    }
    counts = {}
    for name, timer in timers.items():
        timer.timeit(1)
        counts[name] = max(1, int(ROUND_SECONDS * 2 / timer.timeit(2)))
    rounds = [
        {name: timer.timeit(counts[name]) / counts[name] for name, timer in timers.items()}
        for _ in range(ROUNDS)
    ]
    return {name: statistics.median(one[name] for one in rounds) for name in contenders}


def race(work, payload, ours, peers, plain=lambda result: result):
    """Print a row for each peer. All must give the same result, once `plain` has read it."""
    for name, peer in peers.items():
        assert plain(peer(payload)) == plain(ours(payload)), name
    contenders = {"ours": ours} | peers
    times = side_by_side({name: partial(call, payload) for name, call in contenders.items()})
    for name in peers:
        versus(work, name, times["ours"], times[name])


def child_seconds(action, prepare=lambda: None, rounds=3):
    """The median CPU seconds of the processes that an action runs, on all cores together."""
    seconds = []
    for _ in range(rounds):
        prepare()
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        action()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return statistics.median(seconds)


def shown(seconds):
    unit, factor = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * factor:.3g} {unit}"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def header(title, *columns):
    print(f"\n## {title}\n")
    columns = columns or ("work", "peer", "ours", "peer's", "ratio")
    row(*columns)
    row(*["---"] * len(columns))


def versus(work, peer, ours, theirs):
    row(work, peer, shown(ours), shown(theirs), f"{theirs / ours:.2f}x")
