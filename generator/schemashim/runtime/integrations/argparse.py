"""`--schema-version` and the `changelog` and `schema` subcommands, for argparse."""

import argparse
from typing import Any

from .commands import CHANGELOG_HELP, SCHEMA_HELP, Commands


class ArgparseCommands(Commands):
    def add_version_option(self, parser: argparse.ArgumentParser) -> None:
        help_text = self.version_help.replace("%", "%%")
        parser.add_argument("--schema-version", metavar="VERSION", help=help_text)

    def add_commands(self, subparsers: Any) -> None:
        """Add the subcommands. Each sets `run`, which takes the arguments and returns a status."""
        changelog = subparsers.add_parser("changelog", help=CHANGELOG_HELP)
        changelog.add_argument("--output", choices=["text", "json"], default="text")
        changelog.set_defaults(run=lambda arguments: self.print_changelog(arguments.output))
        schema = subparsers.add_parser("schema", help=SCHEMA_HELP)
        self.add_version_option(schema)
        schema.set_defaults(run=lambda arguments: self.print_schema(arguments.schema_version))
