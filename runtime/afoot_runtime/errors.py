"""The one error that users see."""


class AfootError(Exception):
    """Bad usage or input. The message is one line that names the cause, and holds no secret."""
