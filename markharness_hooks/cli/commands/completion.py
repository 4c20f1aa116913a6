"""Print a completion script for a shell."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.output import print_document
from markharness_hooks.cli.parser import whole_parser

EXAMPLE = 'eval "$(markharness-hooks completion bash)"'


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "tcsh"), help="the shell to complete for")


def run(arguments: Namespace) -> int:
    import shtab

    print_document(shtab.complete(whole_parser(), arguments.shell) + "\n")
    return 0
