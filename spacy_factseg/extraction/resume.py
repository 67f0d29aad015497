"""Go on with a JSON Lines run, so that each decision comes out exactly once, from one pipeline.

Decisions are recognised by id and text, not by position: files may have been added or mended
since, and paths may be spelled another way.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import IO

from ..errors import FactsegError
from ..formats import Decision
from ..formats.pieces import Piece, read_piece
from ..formats.readers.json_rows import parse_json
from ..formats.records import Record, least_score, to_record
from .extractor import Extractor
from .identity import is_identity
from .output import whole_lines
from .summary import Summary

_MAX_HELD_CHARACTERS = 500_000_000
_RECORDS_RETRIED = 50
_SCORE_TOLERANCE = 0.002  # batches and processors change the last digits
_START_AGAIN = "or start again with --overwrite in place of --resume."


def skip_finished(
    pieces: Iterator[Piece], stream: IO[bytes], summary: Summary, extractor: Extractor
) -> Iterator[Piece]:
    """The pieces that `stream` has no record of. It is left ready for their records."""
    earlier = Summary()
    finished, end = _read_finished(stream, earlier, extractor)
    held: list[Piece] = []  # nothing is written until every earlier record has been matched
    characters = 0
    while finished and characters < _MAX_HELD_CHARACTERS and (piece := next(pieces, None)):
        for item in read_piece(piece):
            if isinstance(item, Decision):
                key = _key(item.id, item.text)
                if key in finished:
                    finished[key] -= 1
                    if not finished[key]:
                        del finished[key]
                    continue
                characters += len(item.text)
            held.append(item)
    if finished:
        raise FactsegError(
            f"Cannot resume: {finished.total():,} of the earlier records match none of these "
            f"inputs. Give the same inputs, {_START_AGAIN}"
        )
    summary.add(earlier)
    stream.truncate(end)
    stream.seek(end)
    return chain(held, pieces)


def _read_finished(
    stream: IO[bytes], summary: Summary, extractor: Extractor
) -> tuple[Counter[bytes], int]:
    finished: Counter[bytes] = Counter()
    makers: set[str] = set()
    unsigned: list[Record] = []
    end = 0
    for number, line in enumerate(whole_lines(stream), 1):
        try:
            record = parse_json(line.decode())
            finished[_key(record["id"], record["text"])] += 1
            confidence = least_score(entry["score"] for entry in record["facts"])
            if is_identity(record.get("pipeline")):
                makers.add(record["pipeline"])
                confidence = record["confidence"]
            elif len(unsigned) < _RECORDS_RETRIED:
                unsigned.append(record | {"offsets": _offsets(record)})
            summary.count_decision(bool(record["facts"]), confidence)
        except (ValueError, LookupError, TypeError) as error:
            raise FactsegError(
                f"Cannot resume: line {number} of the output is not a record of factseg's."
            ) from error
        end += len(line)
    if finished:
        _check_pipeline(extractor, makers, unsigned)
    return finished, end


def _check_pipeline(extractor: Extractor, makers: set[str], unsigned: Sequence[Record]) -> None:
    """Records of version 0.2 do not say what made them, so the first few are made again."""
    nlp = extractor.load()
    others = sorted(makers - {extractor.identity})
    for earlier, doc in zip(unsigned, nlp.pipe(r["text"] for r in unsigned), strict=True):
        if not _agree(earlier, to_record(Decision("", "", earlier["text"]), doc)):
            others.append("a pipeline that gives other results")
            break
    if others:
        raise FactsegError(
            f"Cannot resume: the earlier records were made by {others[0]}, and {extractor.model} "
            f"is {extractor.identity}. Give that pipeline with --model, {_START_AGAIN}"
        )


def _agree(earlier: Record, now: Record) -> bool:
    return earlier["offsets"] == _offsets(now) and all(
        abs((before["score"] or 0) - (after["score"] or 0)) <= _SCORE_TOLERANCE
        for before, after in zip(earlier["facts"], now["facts"], strict=True)
    )


def _offsets(record: Record) -> list[list[tuple[int, int]]]:
    groups = (record.get(name) or () for name in ("facts", "sections", "roles"))
    return [[(entry["start"], entry["end"]) for entry in group] for group in groups]


def _key(identifier: str, text: str) -> bytes:
    return hashlib.blake2b(f"{identifier}\0{text}".encode(), digest_size=12).digest()
