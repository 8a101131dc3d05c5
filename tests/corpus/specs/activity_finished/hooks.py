"""Maven coordinates and package URLs."""

import re
from urllib.parse import quote, unquote

_KEYS = ("groupId", "artifactId", "version")


def to_purl(coordinates: dict[str, str]) -> str:
    group, artifact, version = (quote(coordinates[key], safe="") for key in _KEYS)
    return f"pkg:maven/{group}/{artifact}@{version}"


def from_purl(purl: str) -> dict[str, str]:
    match = re.fullmatch(r"pkg:maven/([^/]*)/([^/@]*)@([^?#]*)", purl)
    if not match:
        raise ValueError("only a Maven package has coordinates")
    return dict(zip(_KEYS, map(unquote, match.groups()), strict=True))
