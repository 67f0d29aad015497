"""How a sentence sits on the page: a few numbers that reach the tagger as they are.

Mixed into a bag of hashed features, and dropped with them in training, they count for too little.
Saved weights depend on every detail here.
"""

import numpy as np
from numpy.typing import NDArray

from ..tokens import Ints

_MARKS = ":?.;,"
_BULLETS = "-–—•*"
_OTHER, _LOWER, _TITLE, _CAPITALS, _DIGIT, _BULLET, _BRACKET, _FIRST_MARK = range(8)
_OF_FIRST = [_OTHER, _DIGIT, _BULLET, _BRACKET]
_OF_LEAD = [_LOWER, _TITLE, _CAPITALS]
_OF_LAST = list(range(_FIRST_MARK, _FIRST_MARK + len(_MARKS)))
WIDTH = len(_OF_FIRST + _OF_LEAD + _OF_LAST) + 2
# About the spread of the normalised bags beside them.
_SCALE = 3


def token_form(text: str) -> int:
    first = text[0]
    if first.isalpha():
        return _LOWER if first.islower() else _CAPITALS if text[1:].isupper() else _TITLE
    if text[-1] in _MARKS and not first.isdigit():
        return _FIRST_MARK + _MARKS.index(text[-1])
    if first in _BULLETS:
        return _BULLET
    return _DIGIT if first.isdigit() else _BRACKET if first == "[" else _OTHER


def sentence_layout(
    first: Ints, lead: Ints, last: Ints, lengths: Ints, new_line: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """From the forms of each sentence's first token, first word and last token."""
    columns = [
        first[:, None] == _OF_FIRST,
        lead[:, None] == _OF_LEAD,
        last[:, None] == _OF_LAST,
        new_line[:, None],
        np.log1p(lengths)[:, None] / 3 - 1,
    ]
    # A blank sentence has no tokens of its own.
    return np.concatenate(columns, axis=1, dtype=np.float32) * (lengths > 0)[:, None] * _SCALE
