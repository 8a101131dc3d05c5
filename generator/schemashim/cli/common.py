"""What the commands share."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from schemashim.commands.views.github import annotation
from schemashim.source.findings import Finding, Refused
from schemashim.source.names import printable

app = typer.Typer(
    help="Typed adapters, strict parsers and contract tests from versioned JSON Schemas.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"schemashim {version('schemashim')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


class DiffFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    GITHUB = "github"


Specs = Annotated[Path | None, typer.Option(help="The folder of contracts.  [default: specs]")]
Out = Annotated[Path | None, typer.Option(help="The generated package.  [default: generated]")]
Output = Annotated[Format, typer.Option(help="How to report.")]
ReportOutput = Annotated[ReportFormat, typer.Option(help="How to report.")]
Name = Annotated[str, typer.Argument(help="The contract: a folder under the specs.")]


def show(text: object, file: TextIO | None = None) -> None:
    """Print with control characters escaped, so that users' text cannot control the terminal."""
    print("\n".join(map(printable, str(text).split("\n"))), file=file)


def say(message: object) -> None:
    """Print a message to stderr, apart from the command's result."""
    show(message, sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def finding_as_json(finding: Finding) -> dict[str, Any]:
    fields = asdict(finding)
    return {**fields.pop("position"), **fields}


@contextmanager
def refusals_as(output: str) -> Iterator[None]:
    """With `--output json`, refusals are JSON too, and with `github` they are annotations."""
    try:
        yield
    except Refused as refused:
        if output == "json":
            print_json({"findings": [finding_as_json(finding) for finding in refused.findings]})
        elif output == "github":
            for one in refused.findings:
                lines = f"{one.message}\n{one.mend}".split("\n")
                is_warning = one.code == "warning"
                print(
                    annotation("warning" if is_warning else "error", one.code, lines, one.position)
                )
        else:
            raise
        raise typer.Exit(1) from None
