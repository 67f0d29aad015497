"""Read the streams that files, archives and standard input give, within the limits."""

import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from .charsets import HEAD_BYTES
from .limits import check_bytes


class Metered(io.RawIOBase):
    """Counts what is read from a stream, and leaves it open."""

    def __init__(self, stream: IO[bytes], on_read: Callable[[int], object] = int) -> None:
        self._stream = stream
        self._on_read = on_read
        self._error: Exception | None = None
        self.count = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        """As many bytes as asked, or those before a damaged place, which the next call reports."""
        parts, missing = [], size
        while missing > 0 and self._error is None:
            try:
                part = self._stream.read1(min(missing, 1 << 16))  # type: ignore[attr-defined]
                self.count += len(part)
                self._on_read(len(part))
            except Exception as error:
                self._error = error
                break
            if not part:
                break
            parts.append(part)
            missing -= len(part)
        if self._error and not parts:
            raise self._error
        return b"".join(parts)

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def read_whole(stream: Any) -> bytes:
    data = bytearray()
    while part := stream.read(HEAD_BYTES):
        data += part
        check_bytes(len(data))
    return bytes(data)


@contextmanager
def random_access(stream: IO[bytes], seekable: IO[bytes] | None) -> Iterator[IO[bytes]]:
    if seekable is not None:
        yield seekable
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield copy
