"""Times callables side by side."""

import gc
import statistics
import time
import timeit

ROUNDS = 15
ROUND_SECONDS = 0.05


def side_by_side(contenders):
    """The median seconds per call of each, in turns so that noise falls on all alike."""
    # The collector stays on, as in a program, but need not walk the peers' many modules.
    gc.collect()
    gc.freeze()
    timers = {name: timeit.Timer(call, "gc.enable()") for name, call in contenders.items()}
    counts = {
        name: max(1, int(ROUND_SECONDS * 3 / timer.timeit(3)))
        for name, timer in timers.items()
        if timer.timeit(1)
    }
    rounds = [
        {name: timer.timeit(counts[name]) / counts[name] for name, timer in timers.items()}
        for _ in range(ROUNDS)
    ]
    return {name: statistics.median(one[name] for one in rounds) for name in contenders}


def wall(action, prepare=lambda: None, rounds=3):
    """The median seconds of something slow."""
    seconds = []
    for _ in range(rounds):
        prepare()
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def shown(seconds):
    unit, factor = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * factor:.3g} {unit}"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def header(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def versus(work, peer, ours, theirs, goal):
    """`goal` is the least ratio of the peer's time to ours, or None."""
    verdict = "" if goal is None else f"{goal:.2g}x, {'met' if theirs / ours >= goal else 'missed'}"
    row(work, peer, shown(ours), shown(theirs), f"{theirs / ours:.2f}x", verdict)
