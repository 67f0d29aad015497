"""Turn bytes into text: UTF-8, UTF-16 or UTF-32 with a byte-order mark, or Windows-1252."""

import io
import re
from typing import IO

from ..errors import FactsegError

HEAD_BYTES = 1 << 20

# What French looks like in Windows-1252 when it was really UTF-8, Mac Roman or DOS text.
_MISREAD = re.compile("Ã[©¨ª§´]|â€™|[a-z][Ž‚][a-z]")


def decode(data: bytes) -> str:
    return _decode(data)[0]


def decode_head(head: bytes) -> tuple[str, str]:
    """The text and encoding of a file's first HEAD_BYTES, which may end inside a character."""
    if len(head) >= HEAD_BYTES:
        head = head[: len(head.rstrip(bytes(range(128, 256))))] or head
        if head.startswith((b"\xff\xfe", b"\xfe\xff")):
            head = head[: len(head) // 4 * 4]
    return _decode(head)


def open_text(stream: IO[bytes], encoding: str) -> IO[str]:
    """Line ends are kept. A bad byte becomes a lone surrogate, so that only its row fails."""
    with_mark = {"utf-8": "utf-8-sig"}.get(encoding, encoding.removesuffix("le").removesuffix("be"))
    return io.TextIOWrapper(stream, with_mark, errors="surrogateescape", newline="")


def _decode(data: bytes) -> tuple[str, str]:
    from bs4.dammit import UnicodeDammit

    if not data:
        return "", "utf-8"
    result = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = result.unicode_markup or "", result.original_encoding or "utf-8"
    if text.count("\0") * 10 > len(text):
        raise FactsegError("not text: it is binary, or UTF-16 without a byte-order mark")
    if (
        encoding != (result.detector.sniffed_encoding or encoding)
        or result.contains_replacement_characters
        or not encoding.startswith(("utf-", "windows-1252"))
        or (encoding == "windows-1252" and _MISREAD.search(text))
    ):
        raise FactsegError("not text, or in a mixed or unknown encoding: save it as UTF-8")
    return text, encoding
