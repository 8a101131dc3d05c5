"""The commands that read and rewrite consumer code."""

import difflib
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from schemashim.cli.common import (
    Format,
    Name,
    Out,
    Output,
    Specs,
    app,
    print_json,
    refusals_as,
    say,
    show,
)
from schemashim.cli.progress import progress_shown
from schemashim.source.findings import SchemashimError, WrongCall
from schemashim.source.names import counted
from schemashim.source.settings import read_settings

Paths = Annotated[
    list[Path], typer.Argument(help="Python files, and folders of them.", exists=True)
]


@app.command()
def scan(
    paths: Paths,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a difference.")] = False,
    specs: Specs = None,
    out: Out = None,
    output: Output = Format.TEXT,
) -> None:
    """List the versions and fields that code reads. Also compares them with `consumers`."""
    from schemashim.commands.codemod.scanning import differences, reads
    from schemashim.commands.codemod.walk import analyse
    from schemashim.compiler.project import compiled_contracts

    settings = read_settings(specs, out)
    with refusals_as(output), progress_shown():
        planned = compiled_contracts(settings.specs)
    for one in (one for one in planned if one.contract.api):
        say(f"{one.contract.name} is an API, whose types `scan` does not follow.")
    if all(one.contract.api for one in planned):
        raise WrongCall("There is no payload contract to look for.")
    with progress_shown():
        flow = analyse(paths, settings.out, planned)
    found, unreadable = reads(flow), [*map(str, flow.sources.unreadable)]
    differing = [line for one in planned for line in differences(one.contract, found)]
    if output == "json":
        print_json(
            {"reads": [*map(asdict, found)], "differences": differing, "unreadable": unreadable}
        )
    else:
        for read in found:
            marks = f" ({', '.join(read.marks)})" if read.marks else ""
            show(
                f"{read.file}:{read.line}: {read.contract} {read.version} {read.field}".rstrip()
                + marks
            )
        show(
            "\n".join(["", *differing, *unreadable])
            if found
            else "\n".join([*unreadable, "No reads were found."])
        )
    raise typer.Exit(int(bool(unreadable or (strict and differing))))


@app.command()
def migrate(
    name: Name,
    paths: Paths,
    source: Annotated[str, typer.Option("--from", help="The version that the code reads now.")],
    to: Annotated[str, typer.Option(help="The version that it is to read.")],
    write: Annotated[bool, typer.Option("--write", help="Apply the diff.")] = False,
    specs: Specs = None,
    out: Out = None,
    output: Output = Format.TEXT,
) -> None:
    """Rewrite consumer code for another version. Without --write it prints a diff."""
    from schemashim.commands.codemod import migration
    from schemashim.commands.codemod.route import Route
    from schemashim.commands.codemod.walk import analyse
    from schemashim.compiler.project import compiled_contracts
    from schemashim.output.safe_files import finish, write_together

    settings = read_settings(specs, out)
    with refusals_as(output), progress_shown():
        planned = compiled_contracts(settings.specs, name)
    route = Route(planned[0], source, to)
    journal = settings.specs.absolute().parent / ".schemashim-migration"
    if journal.exists() and not write:
        raise SchemashimError("A migration was interrupted. Run it with --write to finish it.")
    if finished := finish(journal):
        say(f"Finished an interrupted migration: rewrote {counted(len(finished), 'file')}.")
    with progress_shown():
        result = migration.migrate(analyse(paths, settings.out, planned, route.words), route)
    if write and result.rewritten:
        write_together({path: after for path, (_, after) in result.rewritten.items()}, journal)
    diffs = {path.as_posix(): _diff(path, *contents) for path, contents in result.rewritten.items()}
    if output == "json":
        questions = [asdict(one.position) | {"message": one.message} for one in result.questions]
        print_json(
            {
                "diffs": {k: v.decode(errors="replace") for k, v in diffs.items()},
                "questions": questions,
            }
        )
    else:
        sys.stdout.buffer.write(b"".join(diffs.values()))
        sys.stdout.flush()
        for question in result.questions:
            say(question)
        count = counted(len(diffs), "file")
        say(f"Rewrote {count}." if write else f"--write would rewrite {count}.")
    raise typer.Exit(int(bool(result.questions)))


def _diff(path: Path, before: bytes, after: bytes) -> bytes:
    old, new = (os.fsencode(f"{side}/{path.as_posix()}") for side in "ab")
    lines = difflib.diff_bytes(
        difflib.unified_diff, before.splitlines(True), after.splitlines(True), old, new
    )
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )
