"""The members of ZIP and tar archives, as streams. Nothing is ever written under their names."""

import io
import posixpath
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import IO, Any, NamedTuple

from ..errors import FactsegError
from . import kinds, limits
from .charsets import HEAD_BYTES

Opener = Callable[[], IO[bytes]]


class Member(NamedTuple):
    path: str
    open: Opener | None  # None if it only serves a saved page
    frames: Mapping[str, Opener] = {}  # if it is a saved page, by their paths from it
    is_body: bool = False  # a message's own text, which goes by the message's name


def zip_members(file: IO[bytes]) -> Iterator[Member]:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.external_attr >> 28 == 0o12:
            return _refuse_link()
        if member.flag_bits & 1:
            raise FactsegError("encrypted: unpack the archive with its password first")
        return archive.open(member)

    size = file.seek(0, io.SEEK_END)
    with zipfile.ZipFile(file) as archive:
        limits.check_expansion(size, sum(member.file_size for member in archive.infolist()))
        members = [(_zip_name(m), m) for m in archive.infolist() if not m.is_dir()]
        paths = {path for path, _ in members}
        frames: dict[str, dict[str, Opener]] = defaultdict(dict)
        assets = set()
        for path, member in members:
            folder, name = posixpath.split(path)
            for page in paths.intersection(kinds.pages_served_by(folder)):
                assets.add(path)
                if kinds.split_name(name)[1] == "html":
                    address = f"{posixpath.basename(folder)}/{name}"
                    frames[page][address] = partial(open_member, member)
        for path, member in members:
            opener = None if path in assets else partial(open_member, member)
            yield Member(path, opener, frames.get(path, {}))


def _zip_name(member: zipfile.ZipInfo) -> str:
    """Without the UTF-8 flag, macOS still writes UTF-8, and French Windows its DOS code page."""
    if not member.flag_bits & 0x800 and member.filename == member.orig_filename:
        for encoding in ("utf-8", "cp850"):
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode(encoding)
    return member.filename


def tar_members(stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # else it keeps them all
            if not member.isdir():
                opener: Any = partial(archive.extractfile, member)
                yield Member(member.name, opener if member.isfile() else _refuse_link)
    while stream.read(HEAD_BYTES):  # the checksum of a compressed archive comes last
        pass


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a cut or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]  # the true end: zeros
            raise
        except tarfile.HeaderError as error:
            raise FactsegError(f"broken archive: it is cut short or damaged ({error})") from error


def _refuse_link() -> IO[bytes]:
    raise FactsegError("a link inside an archive, which is never followed")
