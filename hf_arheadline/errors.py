"""The error that users are meant to read."""


class InputError(ValueError):
    """A fault in what the user gave. The command prints its message, without a traceback."""
