"""`--schema-version` and the `changelog` and `schema` subcommands, for typer."""

from typing import Annotated, Literal

import typer

from .commands import CHANGELOG_HELP, SCHEMA_HELP, VERSION_HELP, Commands

SchemaVersion = Annotated[
    str | None, typer.Option("--schema-version", metavar="VERSION", help=VERSION_HELP)
]


class TyperCommands(Commands):
    def add_commands(self, app: typer.Typer) -> None:
        @app.command(help=CHANGELOG_HELP)
        def changelog(output: Literal["text", "json"] = "text") -> None:
            raise typer.Exit(self.print_changelog(output))

        @app.command(help=SCHEMA_HELP)
        def schema(schema_version: SchemaVersion = None) -> None:
            raise typer.Exit(self.print_schema(schema_version))
