"""Version names in semver."""

import re
from collections.abc import Iterable

_NUMBER = r"(?:0|[1-9][0-9]*)"
_LABELS = r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*"
_SEMVER = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(-{_LABELS})?(\+{_LABELS})?")


def is_semver(name: object) -> bool:
    return isinstance(name, str) and _SEMVER.fullmatch(name) is not None


def newest_matching(requested: str, names: Iterable[str]) -> str | None:
    """Return the newest release with this prefix: "1.2" matches 1.2.5, but not 1.20.0."""
    releases = (name for name in names if not ((match := _SEMVER.fullmatch(name)) and match[1]))
    matching = (name for name in releases if name.startswith(f"{requested}."))
    return max(matching, key=numbers_in, default=None)


def numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,9}", name)]
