"""The ways a command stops early. The command line turns each into a message and an exit code."""

TYPE_CHECKING = False  # A hook with unchanged inputs imports this module, and has no time for `typing`.
if TYPE_CHECKING:
    from collections.abc import Sequence

    from markharness_hooks.model.findings import Finding


class Stop(Exception):
    """A failure that the user can fix: `message` is the cause, `help` the remedy, and `findings` the places."""

    exit_code: int

    def __init__(self, message: str, help: str, findings: "Sequence[Finding]" = ()) -> None:
        super().__init__(message, help)
        self.findings = findings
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
