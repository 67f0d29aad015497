"""Text files, kept exactly as they are."""

from ..charsets import decode
from ..decision import Decision
from ..documents import File


def read_into(decision: Decision, file: File) -> None:
    decision.text = decode(file.data)
