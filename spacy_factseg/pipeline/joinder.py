"""A one-line joinder of cases reads like the law, but the account goes on after it."""

import re

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..decoding.account import ACCOUNT, SILENT
from ..decoding.sections import ANALYSIS_INDEX, FACTS_INDEX, RULING_INDEX, Path, Probabilities
from ..labels import PROCEDURE, ROLE_COLUMNS
from ..lang import fold, load_wording
from .annotations import sentences_span

_JOINS, _CASES = (
    re.compile(rf"\b(?:{'|'.join(fold(words).split())})\b")
    for words in map(load_wording("fr", "joinder").__getitem__, ("joins", "cases"))
)
_LONGEST = 400


def pass_joinder(doc: Doc, offsets: NDArray[np.int64], path: Path, roles: Probabilities) -> None:
    """If the facts stop at a joinder, take it as procedure and go on until the court speaks."""
    start, end, ruling = path.searchsorted((FACTS_INDEX, ANALYSIS_INDEX, RULING_INDEX)).tolist()
    if start == end or end + 1 >= ruling or roles[end + 1].argmax() >= ACCOUNT.stop:
        return
    text = fold(sentences_span(doc, offsets[end : end + 1], "").text)
    if len(text) <= _LONGEST and _JOINS.search(text) and _CASES.search(text):
        roles[end] = np.array(ROLE_COLUMNS) == PROCEDURE
        for i, role in enumerate(roles[end:ruling].argmax(axis=1).tolist(), end + 1):
            if role < ACCOUNT.stop:
                path[end:i] = FACTS_INDEX
            elif role != SILENT:
                break
