"""Commands for screening."""

import click

COMMANDS: list[click.Command] = []
