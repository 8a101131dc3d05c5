"""The command that writes documents from code."""

from typing import Annotated

import typer

from schemashim.cli.common import Out, Specs, app, show
from schemashim.cli.drafting import show_draft
from schemashim.cli.progress import progress_shown
from schemashim.source.findings import WrongCall
from schemashim.source.settings import read_settings


@app.command()
def snapshot(
    name: Annotated[str | None, typer.Argument(help="One contract.  [default: all]")] = None,
    check: Annotated[bool, typer.Option("--check", help="Only show what is stale.")] = False,
    new: Annotated[
        str | None,
        typer.Option(metavar="VERSION", help="Start this version, and draft its rules."),
    ] = None,
    amend: Annotated[
        bool, typer.Option("--amend", help="Rewrite a version even if that breaks its clients.")
    ] = False,
    specs: Specs = None,
    out: Out = None,
) -> None:
    """Write each version's schema or document from its `code`. This imports the code."""
    from schemashim.commands.snapshot import writing
    from schemashim.commands.snapshot.targets import targets_of

    if [check, amend, new is not None].count(True) > 1:
        raise WrongCall("Give only one of --check, --new and --amend.")
    settings = read_settings(specs, out)
    targets = targets_of(settings, name)
    if name and not targets:
        raise WrongCall(f'No version of {name} names its code. Add `code: "module:name"` to one.')
    if new is not None:
        from schemashim.commands.snapshot.next_version import start_version

        with progress_shown():
            target, first, drafted = start_version(settings, targets, new)
        _show_unversioned(target.snapshot.code, first.unversioned)
        show(f"Wrote {target.path}.")
        show_draft(drafted)
        return
    with progress_shown():
        taken = {target: target.take(settings.out) for target in targets}
    for target, (_, unversioned) in taken.items():
        _show_unversioned(target.snapshot.code, unversioned)
    stale = writing.stale_documents(taken)
    if not stale:
        print("The snapshots are up to date." if targets else "No version names its `code`.")
    elif check:
        for one in stale:
            show("\n".join([f"stale: {one.target.path}", *writing.listed(one.places)]))
        print("Run `schemashim snapshot`.")
        raise typer.Exit(1)
    else:
        with progress_shown():
            writing.write_documents(stale, amend=amend)
        show("\n".join(f"Wrote {one.target.path}." for one in stale))


def _show_unversioned(code: str, routes: list[str]) -> None:
    if routes:
        show(f"{code} has routes that its document does not describe, so they are not versioned:")
        show("\n".join(f"    {route}" for route in routes))
