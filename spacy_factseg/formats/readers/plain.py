"""Text files, kept exactly as they are."""

from ..charsets import decode
from ..decision import Decision


def read_into(decision: Decision, data: bytes) -> None:
    decision.text = decode(data)
