"""The command that drafts contracts."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from schemashim.cli.common import (
    Format,
    Out,
    Output,
    Specs,
    app,
    finding_as_json,
    print_json,
    refusals_as,
    say,
    show,
)
from schemashim.cli.progress import progress_shown
from schemashim.schema.dialects import DialectName
from schemashim.source.findings import WrongCall
from schemashim.source.names import printable
from schemashim.source.settings import read_settings

if TYPE_CHECKING:
    from schemashim.commands.draft.drafting import Draft


@app.command()
def draft(
    name: Annotated[str | None, typer.Argument(help="One contract.  [default: all]")] = None,
    files: Annotated[
        list[str] | None,
        typer.Argument(help="Schemas or OpenAPI documents, oldest first, or a Kubernetes CRD."),
    ] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Take each suggestion, and mark it `# guessed`.")
    ] = False,
    dialect: Annotated[
        DialectName | None,
        typer.Option(help="The draft of schemas with a missing or private $schema."),
    ] = None,
    specs: Specs = None,
    out: Out = None,
    output: Output = Format.TEXT,
) -> None:
    """Start a contract from schemas, or add the rules it lacks."""
    from schemashim.commands.draft import drafting

    folder = read_settings(specs, out).specs
    if name is None and dialect:
        raise WrongCall("--dialect is for the files of one contract. Name it and them.")
    with refusals_as(output), progress_shown():
        if name is None:
            drafts = drafting.draft_all(folder, accept=accept)
        else:
            drafts = [drafting.draft(folder, name, files or [], dialect, accept=accept)]
    if output == "json":
        found = [*map(draft_as_json, drafts)]
        print_json({"contracts": found} if name is None else found[0])
    else:
        for one in drafts:
            show_draft(one, accept=accept)
    raise typer.Exit(int(any(one.refusals for one in drafts)))


def draft_as_json(draft: "Draft") -> dict[str, Any]:
    return {
        "contract": draft.path.as_posix(),
        "written": draft.written,
        "guessed": draft.guessed,
        "undecided": [{"problem": why, "rule": rule} for rule, why in draft.open_questions.items()],
        "findings": [*map(finding_as_json, draft.refusals)],
    }


def show_draft(draft: "Draft", *, accept: bool = False) -> None:
    guessed, undecided = len(draft.guessed), len(draft.open_questions)
    rest = (
        f"{guessed} guessed for you to review" if accept else f"{undecided} left for you to decide"
    )
    show(f"{draft.path}: {len(draft.written)} written, {rest}.")
    last = None
    for rule, problem in draft.open_questions.items():
        if problem != last:
            print(printable(f"  {problem}:"))
        print(printable(f"    # - {rule}"))
        last = problem
    for finding in draft.refusals:
        say(finding)
