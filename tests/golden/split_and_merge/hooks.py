"""Names, whole and in parts."""

from schemashim import ABSENT


def split(name: str) -> tuple[str, str | ABSENT]:
    given, space, family = name.partition(" ")
    return given, family if space else ABSENT


def merge(given: str | ABSENT, family: str | ABSENT) -> str:
    if given is ABSENT:
        raise ValueError("a family name cannot stand alone")
    return given if family is ABSENT else f"{given} {family}"
