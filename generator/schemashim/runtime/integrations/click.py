"""`--schema-version` and the `changelog` and `schema` subcommands, for click."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from .commands import CHANGELOG_HELP, SCHEMA_HELP, Commands

Command = TypeVar("Command", bound=Callable[..., Any])


class ClickCommands(Commands):
    def version_option(self, command: Command) -> Command:
        """A decorator that gives the command a `schema_version` argument."""
        return click.option("--schema-version", metavar="VERSION", help=self.version_help)(command)

    def add_commands(self, group: click.Group) -> None:
        @group.command(help=CHANGELOG_HELP)
        @click.option("--output", type=click.Choice(["text", "json"]), default="text")
        def changelog(output: str) -> None:
            raise SystemExit(self.print_changelog(output))

        @group.command(help=SCHEMA_HELP)
        @self.version_option
        def schema(schema_version: str | None) -> None:
            raise SystemExit(self.print_schema(schema_version))
