"""One run of `factseg extract`, from paths to an output."""

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..errors import FactsegError
from ..formats import Problem
from ..formats.pieces import Piece
from ..formats.unpacking import Unpacker
from ..formats.walking import STDIN, InputFile, list_files
from ..formats.writers import SUFFIXES, spreadsheet, writer_for
from ..formats.writers.shards import SHARD_SUFFIXES, write_shards
from .batches import Result, make_batches
from .extractor import Extractor
from .output import Output
from .resume import skip_finished
from .summary import Summary
from .workers import run_batches

STDOUT = Path("-")


@dataclass(frozen=True, slots=True)
class Job:
    """The options of `factseg extract`, which docs/extract.md describes."""

    paths: Sequence[str]
    output: Path | None = None
    model: str = "fr_factseg"
    text_field: str = "text"
    overwrite: bool = False
    resume: bool = False
    csv_separator: str = ""
    workers: int | None = None
    ray: str | None = None
    gpus: float = 0
    ocr: bool = False

    @property
    def suffix(self) -> str:
        if self.output is None:
            return ".txt"
        bare_is_jsonl = self.output == STDOUT or self.ray is not None
        return self.output.suffix.lower() or (".jsonl" if bare_is_jsonl else "")


def extract_files(
    job: Job, summary: Summary, on_result: Callable[[Result], None] = lambda result: None
) -> None:
    """Run the job. `summary` is kept up to date, so it is right even if the run fails."""
    _check_options(job)
    run = _Run(job, summary, on_result)
    if job.output is None or job.output == STDOUT:
        try:
            run.write(sys.stdout.buffer)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                error.filename = error.filename or "standard output"
            raise
        return
    try:
        output = Output(job.output, job.paths, overwrite=job.overwrite, resume=job.resume)
        run.own_output = output.partial
        if job.ray is not None:
            with output.folder() as folder:
                run.write_shards(folder, job.ray)
        else:
            with output.file(resumable=job.suffix == ".jsonl") as stream:
                run.write(stream)
    except OSError as error:
        raise FactsegError(f"Cannot write {job.output}: {error.strerror or error}.") from error


class _Run:
    def __init__(self, job: Job, summary: Summary, on_result: Callable[[Result], None]) -> None:
        self.job, self.summary, self.on_result = job, summary, on_result
        self.extractor = Extractor(job.model, job.suffix)
        self.own_output: Path | None = None

    def write(self, stream: IO[bytes]) -> None:
        unpacker = Unpacker(self._files(), self.job.text_field, self.job.ocr)
        pieces: Iterator[Piece] = iter(unpacker)
        if self.job.resume:
            pieces = skip_finished(pieces, stream, self.summary, self.extractor)
        batches = make_batches(pieces, lambda: unpacker.position)
        chunks = self._chunks(run_batches(self.extractor, batches, self.job.workers))
        if self.job.suffix == ".csv":
            spreadsheet.write(chunks, stream, self.job.csv_separator)
        else:
            writer_for(self.job.suffix).write(chunks, stream)

    def write_shards(self, folder: Path, address: str) -> None:
        from .cluster import run_on_ray

        job = self.job
        results = run_on_ray(
            self.extractor, self._files(), job.text_field, address, job.workers, job.gpus, job.ocr
        )
        with closing(results):
            write_shards(self._chunks(results), folder, job.suffix)

    def _files(self) -> Iterator[InputFile | Problem]:
        """The inputs, less what is being written if it lies in one of their folders."""
        own, printed_to = self.own_output, _redirection()
        for file in list_files(self.job.paths):
            if own and own.name in file.source and _is_within(file.source, own):
                continue
            if not (printed_to and _is_file(file, printed_to)):
                yield file

    def _chunks(self, results: Iterator[Result]) -> Iterator[Any]:
        pipeline = self.extractor.identity
        for result in results:
            pipeline = pipeline or result.pipeline
            if result.pipeline not in ("", pipeline):
                raise FactsegError(
                    f"{self.job.model} was replaced during the run, or differs between nodes: "
                    f"it was {pipeline}, then {result.pipeline}."
                )
            yield from result.chunks
            self.summary.add(result.summary)
            self.on_result(result)
        if not self.summary.done:  # an earlier output is worth more than an empty one
            raise FactsegError("No decision was read.")


def _is_within(path: str, place: Path) -> bool:
    return Path(path).resolve().is_relative_to(place.resolve())


def _redirection() -> os.stat_result | None:
    """The file that standard output goes to, as after `> folder/facts.txt`."""
    with suppress(AttributeError, OSError, ValueError):
        status = os.fstat(sys.stdout.fileno())
        return status if stat.S_ISREG(status.st_mode) else None
    return None


def _is_file(file: InputFile | Problem, status: os.stat_result) -> bool:
    with suppress(OSError):
        if isinstance(file, InputFile) and not file.named:
            return os.path.samestat(Path(file.path).stat(), status)
    return False


def _check_options(job: Job) -> None:
    if job.ray is not None:
        if job.output == STDOUT or job.suffix not in SHARD_SUFFIXES:
            raise FactsegError(
                "--ray writes a folder of shards: use -o NAME.jsonl or NAME.parquet."
            )
        if job.resume or STDIN in job.paths:
            raise FactsegError("--ray works with neither --resume nor standard input.")
    elif job.gpus:
        raise FactsegError("--gpus needs --ray; --ray local uses this machine.")
    if job.suffix not in SUFFIXES:
        raise FactsegError(f"The output's name must end in one of {', '.join(SUFFIXES)}.")
    if job.resume and (job.suffix != ".jsonl" or job.output == STDOUT):
        raise FactsegError("--resume needs a JSON Lines file: -o NAME.jsonl.")
    if job.csv_separator not in ("", ",", ";", "\t"):
        raise FactsegError("--csv-separator must be a comma, a semicolon or a tab.")
