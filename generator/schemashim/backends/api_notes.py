"""The migration notes of an API: by operation, and for each component once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from schemashim.ir.adapters import CALLING, Adapter, walk
from schemashim.ir.effects import edits_in, effects_of, rejection_of
from schemashim.ir.operations import Drop, Settle
from schemashim.ir.program import Program
from schemashim.ir.usage import by_path, users
from schemashim.runtime.message_names import is_message
from schemashim.runtime.serving.changes import named

_OPERATION = re.compile(r"(?:[A-Z]+ /|webhook )\S*")


@dataclass
class Part:
    """What one adapter does to one operation or component."""

    direction: str
    operations: set[str] = field(default_factory=set)
    sentences: dict[str, None] = field(default_factory=dict)
    dropped: dict[str, None] = field(default_factory=dict)
    """They are told in one line, as a new version adds fields by the hundred."""

    @property
    def users(self) -> str:
        return named(sorted(self.operations, key=by_path))


@dataclass(frozen=True)
class Step:
    """Two versions that a mapping joins."""

    old: str
    new: str
    labels: dict[str, str]
    operations: list[str]
    types: dict[str, list[Part]]


def steps_of(program: Program) -> Iterator[Step]:
    pairs: dict[tuple[str, str], list[Adapter]] = {}
    for one in program.adapters:
        pair = (one.source, one.target) if one.is_up else (one.target, one.source)
        pairs.setdefault(pair, []).append(one)
    changes = {(a["version"], b["version"]): b["changes"] for a, b in pairwise(program.changelog)}
    for pair, adapters in pairs.items():
        types: dict[str, list[Part]] = {}
        for adapter in adapters:
            for name, part in _parts(adapter).items():
                types.setdefault(name, []).append(part)
        yield Step(
            *pair,
            {_direction(one): effects_of(one, _messages(one)).label for one in adapters},
            [f"{c['field']} {c['detail']}" for c in changes.get(pair, ()) if not c["type"]],
            dict(
                sorted(types.items(), key=lambda item: (not is_message(item[0]), by_path(item[0])))
            ),
        )


def _direction(adapter: Adapter) -> str:
    return "Requests" if adapter.is_up else "Responses"


def _messages(adapter: Adapter) -> list[str]:
    return [name for name, root in adapter.roots.items() if root.is_needed]


def _parts(adapter: Adapter) -> dict[str, Part]:
    """By operation or component, as the new version names it."""
    messages = _messages(adapter)
    functions = adapter.reached(messages)
    newest = {name: root.target if adapter.is_up else name for name, root in adapter.roots.items()}
    newest |= {root.target: newest[name] for name, root in adapter.roots.items()} | newest
    calls = {
        function.name: [
            one.function for one in walk(function.operations) if isinstance(one, CALLING)
        ]
        for function in functions
    }
    starts = [(_owner(newest[n], {}), f) for n in messages if (f := adapter.roots[n].function)]
    reaching = users(calls, starts)
    parts: dict[str, Part] = {}

    def part_for(place: str, function: str) -> tuple[Part, str]:
        owner = _owner(place, newest)
        part = parts.setdefault(newest.get(owner, owner), Part(_direction(adapter)))
        part.operations.update(reaching(function))
        return part, owner

    for edit in edits_in(adapter, functions):
        part, owner = part_for(edit.operation.place, edit.function)
        sentence = _within(edit.sentence, owner, newest.get(owner, owner))
        if isinstance(edit.operation, Drop):
            part.dropped[sentence.removeprefix("Drop ")] = None
        else:
            part.sentences[sentence] = None
    rejections = set(map(id, effects_of(adapter, messages).rejections))
    for function in functions:
        for one in walk(function.operations):
            if id(one) in rejections and not isinstance(one, Settle):
                part, owner = part_for(one.place, function.name)
                sentence = _within(rejection_of(one), owner).removeprefix("At ")
                part.sentences[f"Can reject at {sentence}"] = None
    return parts


def _owner(place: str, types: dict[str, str]) -> str:
    """The operation or component that a place starts at. A component's name may have dots."""
    if match := _OPERATION.match(place):
        return match[0]
    ends = [len(place), *(dot.start() for dot in reversed([*re.finditer(r"\.", place)]))]
    return place[: next((end for end in ends if place[:end] in types), ends[-1])]


def _within(sentence: str, *owners: str) -> str:
    """Without the name that the heading gives."""
    for owner in dict.fromkeys(owners):
        sentence = sentence.replace(f" {owner}{' ' if ' ' in owner else '.'}", " ")
    return sentence
