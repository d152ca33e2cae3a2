"""What can stop a command. A message never holds a record's values or an exact count of people."""


class PublishError(Exception):
    """A failure with a message that is safe to print. Each argument is one line of it."""

    exit_status = 1

    def __str__(self) -> str:
        return "\n".join(self.args)


class InputError(PublishError):
    """A file, an argument or the machine is not as the command needs it."""

    exit_status = 2


class RefusedError(PublishError):
    """A check refused: going on could leak, or something signed is not as it was signed."""
