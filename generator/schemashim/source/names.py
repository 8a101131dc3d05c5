"""Users' names, made fit for Python and for printing."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count

RESERVED_TYPE_NAMES = frozenset({
    "ABSENT", "MISSING", "Any", "Literal", "Field", "Model", "ValueModel", "BaseModel", "Config",
    "RootModel", "Typed", "TypedDict", "None", "True", "False", "Digits", "MODELS",
})  # fmt: skip
"""The names that the generated modules of models and dicts use themselves."""


def _word_characters(text: str) -> str:
    # Python normalizes identifiers to NFKC, so two spellings of one name must collide here too.
    text = unicodedata.normalize("NFKC", text)
    return "".join(char if char.isalnum() and f"_{char}".isidentifier() else "_" for char in text)


def version_identifier(name: str) -> str:
    return f"v{_word_characters(re.sub('^v(?=[0-9])', '', name))}"


@lru_cache(maxsize=4096)  # Many objects have the same keys.
def identifier(text: str, prefix: str = "field") -> str:
    """The text itself where it is a usable public name, and else a name close to it."""
    name = _word_characters(text)
    if not name[:1].isalpha() or not name.isidentifier():
        name = f"{prefix}_{name.lstrip('_')}"
    return f"{name}_" if keyword.iskeyword(name) else name


def snake_case(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", text)
    return identifier("_".join(re.findall("[A-Za-z0-9]+", spaced)).lower() or "value", "value")


def pascal_case(text: str) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", text))
    return name if name[:1].isalpha() else f"Value{name}"


def singular(word: str) -> str:
    """A name for one element of the list called `word`."""
    if word.endswith("ies") and len(word) > 4:
        return f"{word[:-3]}y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if word.endswith("s") and len(word) > 2 and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return f"{word}_item"


def counted(count: int, noun: str) -> str:
    """Return "1 file" or "2 files"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def printable(text: str) -> str:
    """One line that can stand in a comment or on a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


class Namespace:
    """Hands out each name once."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)

    def claim(self, *candidates: str) -> str:
        """The first candidate that is free, or else the last one with underscores added."""
        name = next((name for name in candidates if name not in self._taken), candidates[-1])
        while name in self._taken or keyword.iskeyword(name):
            name += "_"
        self._taken.add(name)
        return name

    def claim_numbered(self, *candidates: str) -> str:
        """The first candidate that is free, or else the last one with a number added."""
        numbered = (f"{candidates[-1]}{number}" for number in count(2))
        return self.claim(
            next(name for name in chain(candidates, numbered) if name not in self._taken)
        )

    def claim_all(self, texts: Iterable[str]) -> dict[str, str]:
        """Claim a name for each text. Texts that are valid identifiers get the first choice."""
        texts = list(texts)
        in_turn = sorted(texts, key=lambda text: (identifier(text) != text, text))
        names = {text: self.claim(identifier(text)) for text in in_turn}
        return {text: names[text] for text in texts}
