"""python -m examples.get_user get 42 --schema-version 1"""

import argparse
import sys

from examples.get_user import SOURCE, TOOL_VERSION, get_user
from generated.user.argparse import add_commands, add_version_option, print_response


def get(arguments: argparse.Namespace) -> int:
    return print_response(
        lambda: get_user(arguments.id), SOURCE, arguments.schema_version, tool_version=TOOL_VERSION
    )


parser = argparse.ArgumentParser("get-user")
commands = parser.add_subparsers(required=True)
add_commands(commands)
command = commands.add_parser("get", help="Print a user.")
command.add_argument("id", type=int)
command.set_defaults(run=get)
add_version_option(command)

arguments = parser.parse_args()
sys.exit(arguments.run(arguments))
