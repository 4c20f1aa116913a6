"""The ways a command stops early. The command line turns each into a message and an exit code."""


class Stop(Exception):
    """A failure that the user can mend: `message` is the cause and `help` the remedy."""

    exit_code: int

    def __init__(self, message: str, help: str) -> None:
        super().__init__(message, help)
        self.message = message
        self.help = help

    def __str__(self) -> str:
        return self.message


class Refused(Stop):
    """A write was refused, and nothing was changed."""

    exit_code = 1


class CannotCheck(Stop):
    """Usage, configuration or Git is in the way, so there is no verdict."""

    exit_code = 2
