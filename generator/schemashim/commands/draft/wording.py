"""How a mapping's answers stand in the contract file."""

import re
from dataclasses import dataclass, field

from schemashim.commands.draft.answering import Answer, Answers
from schemashim.commands.draft.editing import Editor, Item
from schemashim.compiler.checks.guesses import scalar
from schemashim.compiler.checks.suggestions import Suggestion
from schemashim.source.names import printable

_QUESTION = re.compile(
    r'^ *# Decide: .*\n( *# (- )?([{"]|(unfit|defaults|missing|convert): ).*\n)*', re.MULTILINE
)


@dataclass
class Additions:
    """The rules and options that a draft adds, by how sure it is of them."""

    written: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    open_questions: dict[str, str] = field(default_factory=dict)
    """The problem that each suggestion would settle."""


def without_questions(text: str) -> str:
    """Without the comments that an earlier draft left to be decided."""
    return _QUESTION.sub("", text)


def _subject(rule: str) -> str:
    """The type that a rule is about, or else the operation or the outermost field."""
    match = re.search(r"""\b(?:old|new|field): *[\["']*([^.,"'\]}\n]*)""", rule)
    return match[1] if match else ""


class Writer:
    def __init__(self, text: str, additions: Additions, *, accept: bool) -> None:
        self.editor = Editor(text)
        self._text = text
        self._additions = additions
        self._accept = accept

    def add_skips(self, skipped: dict[str, str]) -> None:
        items = [
            self._guess(scalar(name), problem, "if the application serves both forms", self._text)
            for name, problem in skipped.items()
        ]
        self.editor.add(("api", "skip"), [*filter(None, items)], in_list=True)

    def add_rules(self, index: int, answers: Answers) -> None:
        pointer = ("mappings", index, "rules")
        present = self.editor.section(pointer[:2])
        options: dict[Answer | int | None, list[Answer]] = {}
        for one in answers.taken:
            options.setdefault(one.to, []).append(one)
        for to, own in options.items():
            if isinstance(to, int):
                said = self.editor.section((*pointer, to))
                asked = ((one.text, answers.taken[one].question) for one in own)
                items = [self._guess(text, q.problem, q.condition, said) for text, q in asked]
                self.editor.add((*pointer, to), [*filter(None, items)], in_list=False)
        certain: list[list[Item]] = []
        doubtful: list[list[Item]] = []
        last: Suggestion | None = None
        for rule in options.get(None, ()):
            parts = [rule, *options.get(rule, ())]
            text = ", ".join([rule.text[:-1], *(one.text for one in parts[1:])]) + "}"
            guesses = [answers.taken[one].question for one in parts if answers.taken[one].is_guess]
            if not guesses:
                self._additions.written.append(text)
                certain.append([Item([text], text)])
                continue
            question = guesses[0]
            condition = question.condition or "if the moves above are right"
            is_first = question is not last
            item = self._guess(
                text, question.problem, condition, present, question.hint, is_first=is_first
            )
            # A guess stays below those that it belongs with or depends on.
            if item and doubtful and not (is_first and question.condition):
                doubtful[-1].append(item)
            elif item:
                doubtful.append([item])
            last = question
        self.editor.add_sorted(pointer, [*certain, *doubtful], _subject)

    def _guess(
        self,
        text: str,
        problem: str,
        condition: str,
        present: str,
        hint: str | None = None,
        *,
        is_first: bool = True,
    ) -> Item | None:
        """None for a question that stands in the file already."""
        other = hint and f"or, if renamed, {hint}"
        if self._accept:
            self._additions.guessed.append(text)
            return Item([text], text, note=f"guessed; {other}" if other else "guessed")
        self._additions.open_questions[text] = problem
        heading = printable(f"Decide: {problem}. {condition.capitalize()}:") if is_first else None
        return None if text in present else Item([text], text, heading, other, is_comment=True)
