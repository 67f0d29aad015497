"""The longest text that a pipeline takes."""

MAX_CHARACTERS = 10_000_000
