from schemashim import ABSENT


def as_markdown(kind: str, text: str, level: int) -> tuple[str, str]:
    return "markdown", f"{'#' * level} {text}"


def as_heading(kind: str, text: str) -> tuple[str, str, int | ABSENT]:
    marks, _, rest = text.partition(" ")
    return ("heading", rest, len(marks)) if set(marks) == {"#"} else (kind, text, ABSENT)
