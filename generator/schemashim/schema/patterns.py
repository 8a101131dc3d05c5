"""Rewrites a pattern so that jsonschema-rs, and JavaScript with the `u` flag, agree on it.

Both then give it the meaning that it has in ECMA 262. Most patterns are left as they are.
"""

import re
from dataclasses import dataclass, field
from functools import cache

from schemashim.runtime.validation import compile_schema

_ESCAPE = (
    r"\\(?:[pP](?:\{[^}]*\}|[A-Z])|u\{[0-9a-fA-F]+\}|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
    r"|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|c[A-Za-z]|k<[^>]*>|[0-9]+|.|$)"
)
_POSIX = r"\[:[a-z]+:\]"
_TOKEN = re.compile(
    rf"(?P<escape>{_ESCAPE})"
    rf"|(?P<set>\[(?:\\.|{_POSIX}|[^\]\\])*+\])"
    r"|(?P<open>\((?:\?(?:[:=!]|<[=!]|P?<[A-Za-z_]\w*>|[^:)]*[:)]?))?)"
    r"|(?P<repeat>(?:[*+?]|\{(?:[0-9]+(?:,[0-9]*)?|,[0-9]+)\})\??)"
    r"|(?P<other>.)",
    re.DOTALL | re.ASCII,
)
_MEMBER = re.compile(rf"{_ESCAPE}|{_POSIX}|.", re.DOTALL)
_SYNTAX = r"^$\.*+?()[]{}|/"
_LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")
# The validator's `\b` counts "é" as a word character, and JavaScript's does not. Both replacements
# are negative lookarounds, since Hypothesis finds no match for positive ones.
_BOUNDARIES = {
    r"\b": r"(?!(?<=\w)(?=\w)|(?<!\w)(?!\w))",
    r"\B": r"(?!(?<=\w)(?!\w)|(?<!\w)(?=\w))",
}
_RE2_ANCHORS = {r"\A": "^", r"\z": "$", r"\Z": "$"}
_UNICODE_CLASSES = {r"\w": r"\w\p{Alphabetic}\p{M}\p{Nd}\p{Pc}", r"\d": r"\d\p{Nd}"}
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "ascii": r"\x00-\x7f", "blank": r"\t ",
    "cntrl": r"\x00-\x1f\x7f", "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~",
    "punct": r"!-/:-@\[-`{-~", "space": r"\t-\r ", "upper": "A-Z", "word": r"\w",
    "xdigit": "0-9A-Fa-f",
}  # fmt: skip
_PROPERTY = re.compile(
    r"((gc|General_Category)=)?(L[Cultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cfson]?"
    r"|((Cased|Uppercase|Lowercase|Titlecase|Modifier|Other)_)?Letter|((Decimal|Letter)_)?Number"
    r"|Mark|Punctuation|Symbol|Currency_Symbol|(Space_)?Separator|Control|Format|Other)"
    r"|(sc|scx|Script|Script_Extensions)=[A-Z][a-z]+(_[A-Z][a-z]+)*"
    r"|Any|ASCII|Assigned|Alpha(betic)?|(Upper|Lower)(case)?|White_Space|Ideographic|Diacritic"
    r"|(ASCII_)?Hex_Digit|X?ID_(Start|Continue)|Emoji(_Presentation)?|Extended_Pictographic"
)
"""The Unicode properties that JavaScript knows. The validator accepts more."""


class BadPattern(ValueError):
    """The message says which part has no portable meaning."""


@cache
def portable(pattern: str, *, re2: bool = False) -> str:
    """Rewrite a pattern so that every engine reads it alike, or raise `BadPattern`.

    `re2` also accepts what Go and Rust add: `(?i)`, `(?P<name>`, `\\A`, `\\z` and `[:alpha:]`.
    """
    result = _Rewriter(re2).rewrite(pattern)
    if not compile_schema({"format": "regex"}).is_valid(result):
        raise BadPattern("it is not a regular expression of ECMA 262")
    return result


def from_pydantic(pattern: str) -> str:
    """Rewrite a pydantic pattern, in which `\\w` and `\\d` cover all of Unicode."""

    def widened(token: re.Match[str]) -> str:
        text = token[0]
        if token.lastgroup == "set":
            return _MEMBER.sub(lambda one: _UNICODE_CLASSES.get(one[0], one[0]), text)
        members = _UNICODE_CLASSES.get(text.lower())
        if not members:
            return text
        return f"[^{members}]" if text.isupper() else f"[{members}]"

    named = re.sub(r"(?<!\\)\(\?P=(\w+)\)", r"\\k<\1>", pattern)
    return portable(_TOKEN.sub(widened, portable(named, re2=True)))


@dataclass
class _Group:
    opening: str
    first_capture: int
    """The number of captures that were opened before it."""
    ignored_case: bool


@dataclass
class _Rewriter:
    re2: bool
    ignores_case: bool = False
    groups: list[_Group] = field(default_factory=list)
    captures: list[str] = field(default_factory=list)
    """The opening of each capturing group so far."""
    references: set[int] = field(default_factory=set)
    unsettled: set[int] = field(default_factory=set)
    """Captures in a repetition or a lookaround. Engines disagree on what these hold."""

    def rewrite(self, pattern: str) -> str:
        parts = []
        # The captures in the last token or group, or None if no quantifier may follow it.
        repeatable: range | None = None
        for match in _TOKEN.finditer(pattern):
            kind, text = match.lastgroup, match[0]
            if kind == "repeat":
                if repeatable is None or text.startswith("{,"):
                    raise BadPattern(f"{text} cannot stand where it does")
                self.unsettled.update(() if text.startswith("?") else repeatable)
                repeatable = None
            elif kind == "open":
                text, repeatable = self._open(text), None
            elif text == ")":
                repeatable = self._close()
            elif text in _BOUNDARIES or text in "^$|" or (self.re2 and text in _RE2_ANCHORS):
                text, repeatable = (_BOUNDARIES | _RE2_ANCHORS).get(text, text), None
            else:
                text, repeatable = self._atom(text), range(0)
            parts.append(text)
        if self.references & self.unsettled:
            raise BadPattern("it refers back to a group that is repeated or looked behind for")
        return "".join(parts)

    def _open(self, text: str) -> str:
        group = _Group(text, len(self.captures), self.ignores_case)
        if self.re2 and text in ("(?i)", "(?i:"):
            self.ignores_case = True
            if text == "(?i)":
                return ""
            text = "(?:"
        text = text.replace("(?P<", "(?<") if self.re2 else text
        if text != "(" and text in self.captures:
            raise BadPattern(f"two groups are named {text[3:-1]}")
        if re.fullmatch(r"\((\?<\w+>)?", text):
            self.captures.append(text)
        elif text not in ("(?:", *_LOOKAROUNDS):
            raise BadPattern(f"{text} is not known to every engine")
        self.groups.append(group)
        return text

    def _close(self) -> range | None:
        if not self.groups:
            raise BadPattern("a ) closes no group")
        group = self.groups.pop()
        self.ignores_case = group.ignored_case
        inside = range(group.first_capture, len(self.captures))
        if group.opening in ("(?<=", "(?<!", "(?!"):
            self.unsettled.update(inside)
        return None if group.opening in _LOOKAROUNDS else inside

    def _atom(self, text: str) -> str:
        if text.startswith("["):
            return self._set(text)
        if re.fullmatch(r"\\([1-9][0-9]{0,3}|k<.*>)", text):
            return self._backreference(text)
        text = f"\\{text}" if text in "]{}" else self._character(text, _SYNTAX)
        others = self._other_cases(text, text)
        return f"[{text}{others}]" if others else text

    def _backreference(self, text: str) -> str:
        name = f"(?{text[2:]}"
        index = self.captures.index(name) if name in self.captures else -1
        index = int(text[1:]) - 1 if text[1].isdigit() else index
        is_inside = any(
            group.first_capture <= index and group.opening != "(?:" for group in self.groups
        )
        is_behind = any(group.opening in ("(?<=", "(?<!") for group in self.groups)
        if not 0 <= index < len(self.captures) or is_inside or is_behind or self.ignores_case:
            raise BadPattern(f"{text} does not refer to a group that has ended")
        self.references.add(index)
        return text

    def _set(self, text: str) -> str:
        if text == "[":
            raise BadPattern("a [ is never closed")
        opening = "[^" if text.startswith("[^") else "["
        members = [self._member(one) for one in _MEMBER.findall(text[len(opening) : -1])]
        parts, other_cases, at = [], "", 0
        while at < len(members):
            length = 3 if at + 2 < len(members) and members[at + 1] == "-" else 1
            first, last = members[at], members[at + length - 1]
            if length == 3 and (_is_class(first) or _is_class(last)):
                # A class makes no range, as in [\w-.].
                parts += [first, r"\-", r"\-" if last == "-" else last]
            else:
                parts += members[at : at + length]
                other_cases += self._other_cases(first, last)
            at += length
        if other_cases:
            parts = [
                r"\-" if (p, i) in (("-", 0), ("-", len(parts) - 1)) else p
                for i, p in enumerate(parts)
            ]
        return f"{opening}{''.join(parts)}{other_cases}]"

    def _member(self, text: str) -> str:
        if not text.startswith("[:"):
            return text if text == r"\b" else self._character(text, f"{_SYNTAX}-")
        if not self.re2 or text[2:-2] not in _POSIX_CLASSES:
            raise BadPattern(f"{text} is not a class of ECMA 262")
        is_cased = self.ignores_case and text in ("[:lower:]", "[:upper:]")
        return _POSIX_CLASSES["alpha" if is_cased else text[2:-2]]

    def _character(self, text: str, escapable: str) -> str:
        """One character or class, without a backslash that the `u` flag forbids."""
        if re.fullmatch(r"\\[pP].+", text):
            name = text[2:].strip("{}")
            if self.re2 and not _PROPERTY.fullmatch(name):
                name = f"Script={name}"
            if not _PROPERTY.fullmatch(name) or not (self.re2 or text.endswith("}")):
                raise BadPattern(f"{text} is not a known Unicode property")
            return f"{text[:2]}{{{name}}}"
        if not text.startswith("\\") or re.fullmatch(r"\\([dDsSwWfnrtv0]|[uxc].+)", text):
            return text
        if text == "\\" or (text[1].isalnum() and text[1].isascii()):
            raise BadPattern(f"{text} is not an escape of ECMA 262")
        return text if text[1] in escapable else text[1]

    def _other_cases(self, first: str, last: str) -> str:
        """Under `(?i)`, the letters that a range holds only in their other case."""
        if not self.ignores_case or (_is_class(first) and not re.match(r"\\p\{L\w", first)):
            return ""
        if any(re.match(r"\\[uxp]", end) or not end.isascii() for end in (first, last)):
            raise BadPattern("(?i) can be read only over plain ASCII")
        low, high = (" " if re.fullmatch(r"\\\w+", end) else end[-1] for end in (first, last))
        spans = ((max(low, start), min(high, end)) for start, end in ("az", "AZ"))
        return "".join(a if a == b else f"{a}-{b}" for a, b in spans if a <= b).swapcase()


def _is_class(member: str) -> bool:
    return re.match(r"\\[dDsSwWpP]", member) is not None or member in _POSIX_CLASSES.values()
