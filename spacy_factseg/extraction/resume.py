"""Go on with a JSON Lines run, so that each decision comes out exactly once.

Decisions are recognised by id and text, not by position: files may have been added or mended
since, and paths may be spelled another way.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import IO

from ..errors import FactsegError
from ..formats import Decision
from ..formats.pieces import Piece, read_piece
from ..formats.readers.json_rows import parse_json
from .summary import Summary

_MAX_HELD_CHARACTERS = 500_000_000


def skip_finished(pieces: Iterator[Piece], stream: IO[bytes], summary: Summary) -> Iterator[Piece]:
    """The pieces that `stream` has no record of. It is left ready for their records."""
    finished, end = _read_finished(stream, summary)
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
            "inputs. Give the same inputs, or start again with --overwrite in place of --resume."
        )
    stream.truncate(end)
    stream.seek(end)
    return chain(held, pieces)


def _read_finished(stream: IO[bytes], summary: Summary) -> tuple[Counter[bytes], int]:
    finished: Counter[bytes] = Counter()
    end = 0
    stream.seek(0)
    for number, line in enumerate(stream, 1):
        # A kill leaves half a line, and a power cut may leave zeros.
        if line[:1] in b"{\0" and (b"\0" in line or not line.endswith(b"\n")):
            break
        try:
            record = parse_json(line.decode())
            finished[_key(record["id"], record["text"])] += 1
            summary.count_decision([entry["score"] for entry in record["facts"]])
        except (ValueError, LookupError, TypeError) as error:
            raise FactsegError(
                f"Cannot resume: line {number} of the output is not a record of factseg's."
            ) from error
        end += len(line)
    return finished, end


def _key(identifier: str, text: str) -> bytes:
    return hashlib.blake2b(f"{identifier}\0{text}".encode(), digest_size=12).digest()
