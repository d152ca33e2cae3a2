"""Commands for curation."""

import click

COMMANDS: list[click.Command] = []
