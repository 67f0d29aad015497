"""The error that users are meant to read."""


class FactsegError(ValueError):
    """A problem with the user's input or setup. Commands print it without a traceback."""
