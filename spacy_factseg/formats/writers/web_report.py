"""Feeds the HTML report."""

import io
from collections.abc import Iterable
from itertools import chain
from typing import IO

from pydantic_core import from_json

from ...labels import FACTS
from ...pipeline import sentence_probabilities
from ..records import Record, to_json, to_record
from ..report import write_report
from . import Annotated


def encode(batch: Annotated) -> list[Record]:
    records = [
        to_record(decision, doc)
        | {
            "sentences": sentence_probabilities(doc, FACTS),
            "confidence": doc.spans["facts"].attrs.get("confidence"),
        }
        for decision, doc in batch
    ]
    return from_json(to_json(records))  # dates and the like become what JSON can hold


def write(chunks: Iterable[list[Record]], stream: IO[bytes]) -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    write_report(chain.from_iterable(chunks), text)
    text.detach()
