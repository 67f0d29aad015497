"""Write under OUT.partial and rename it at the end, so that OUT is always complete."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import FactsegError
from ..formats import Problem
from ..formats.own_files import OWN_OUTPUT, are_shards
from ..formats.pieces import read_piece
from ..formats.unpacking import Unpacker
from ..formats.walking import STDIN, InputFile, list_files


class Output:
    """A place for results. Creating one checks that no input or earlier result is at risk."""

    def __init__(
        self, path: Path, inputs: Sequence[str], *, overwrite: bool, resume: bool = False
    ) -> None:
        self.path = Path(os.path.realpath(path)) if path.is_symlink() else path
        self.partial = self.path.with_name(self.path.name + ".partial")
        self._resume = resume
        # With --overwrite, a partial file stands by itself.
        self._extends = resume and self.path.exists() and not (overwrite and self.partial.exists())
        self._may_replace = overwrite or self._extends
        self._overwrite = overwrite
        _refuse_inputs([self.path, self.partial], inputs)
        self._check_free()

    @contextmanager
    def file(self, *, resumable: bool) -> Iterator[IO[bytes]]:
        """The partial file. When resuming, it holds the earlier records."""
        if self.path.exists() and not self.path.is_file():
            raise FactsegError(f"{self.path} is not a file: choose another output.")
        if resumable and self.partial.exists() and not (self._resume or self._overwrite):
            raise FactsegError(
                f"{self.partial} holds an unfinished run: "
                "finish it with --resume, or start again with --overwrite."
            )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.partial.open("a+b") as stream:
            _lock(stream, self.path)
            copied = self._measure_copy(stream) if self._extends else 0
            try:
                if not self._resume:
                    stream.truncate(0)
                    stream.seek(0)
                if self.path.exists():  # a private output stays private
                    shutil.copymode(self.path, self.partial)
                if self._extends:
                    stream.truncate(copied)
                    stream.writelines(self._complete_lines(copied))
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            except BaseException:
                known = self.path.stat().st_size + len(b"\n") if self._extends else 0
                has_news = os.fstat(stream.fileno()).st_size > known
                with suppress(OSError):
                    stream.close()
                if not (resumable and has_news):
                    self.partial.unlink(missing_ok=True)
                raise
        self._check_free()
        self.partial.replace(self.path)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """The partial folder, for shards."""
        for place in (self.path, self.partial):
            if place.exists() and not _holds_only_shards(place):
                raise FactsegError(f"{place} is not a folder of shards: choose another output.")
        if self.partial.exists() and not self._overwrite:
            raise FactsegError(f"{self.partial} holds an unfinished run: use --overwrite.")
        shutil.rmtree(self.partial, ignore_errors=True)
        self.partial.mkdir(parents=True)
        try:
            yield self.partial
        except BaseException:
            with suppress(OSError):
                self.partial.rmdir()  # only if it is empty
            raise
        self._check_free()
        if self.path.exists():
            # Deleting in place would, if interrupted, leave a folder that passes for complete.
            old = self.path.replace(self.partial / "replaced")
            shutil.rmtree(old)
        self.partial.replace(self.path)

    def _measure_copy(self, stream: IO[bytes]) -> int:
        """A killed run on a complete output leaves part of a copy of it, or a copy and more."""
        earlier, size = self._complete_lines(0), 0
        for line in whole_lines(stream):
            if next(earlier, line) != line:
                raise FactsegError(
                    f"{self.partial} holds another run than {self.path}: delete it, or add "
                    f"--overwrite to finish it and replace {self.path.name}."
                )
            size += len(line)
        return size

    def _complete_lines(self, start: int) -> Iterator[bytes]:
        with self.path.open("rb") as stream:
            stream.seek(start)
            yield from (line if line.endswith(b"\n") else line + b"\n" for line in stream)

    def _check_free(self) -> None:
        if self.path.exists() and not self._may_replace:
            raise FactsegError(f"{self.path} exists: choose another name, or use --overwrite.")


def whole_lines(stream: IO[bytes]) -> Iterator[bytes]:
    """A kill leaves half a line at the end, and a power cut may leave zeros."""
    stream.seek(0)
    for line in stream:
        if line[:1] in b"{\0" and (b"\0" in line or not line.endswith(b"\n")):
            return
        yield line


def _refuse_inputs(places: list[Path], inputs: Sequence[str]) -> None:
    existing = [place for place in places if place.exists()]
    existing += [child for place in existing if place.is_dir() for child in place.iterdir()]
    at_risk = {(status.st_dev, status.st_ino) for status in map(Path.stat, existing)}
    for file in list_files(inputs) if at_risk else ():
        if isinstance(file, InputFile):
            with suppress(OSError):
                is_stdin = file.path == STDIN
                status = os.fstat(sys.stdin.fileno()) if is_stdin else Path(file.path).stat()
                if (status.st_dev, status.st_ino) in at_risk and not _is_skipped_as_ours(file):
                    raise FactsegError(
                        f"The output would replace {file.source}, which is among the inputs: "
                        "choose an output outside them."
                    )


def _is_skipped_as_ours(file: InputFile) -> bool:
    items = (item for piece in Unpacker([file], "text") for item in read_piece(piece))
    return not file.named and next(items, None) == Problem(file.source, OWN_OUTPUT, skipped=True)


def _holds_only_shards(folder: Path) -> bool:
    return folder.is_dir() and are_shards([child.name for child in folder.iterdir()])


def _lock(stream: IO[bytes], path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise FactsegError(f"Another run is writing {path}.") from error
        except OSError:
            pass  # some network file systems have no locks
