"""An English tokenizer that, like the French one, cuts each chunk in one pass."""

import re
from typing import Any

from spacy.vocab import Vocab

from .tokenizer import FrenchTokenizer

_ALNUM = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
TOKEN = re.compile(
    "|".join(
        [
            r"\s+",
            r"(?:https?://|www\.)\S*[\w/]",
            r"[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]+)+",
            r"(?:[^\W\d_]\.(?!\.))+",
            rf"(?<=\w)['’](?i:s|d|ll|m|re|ve)(?!{_ALNUM})",
            rf"\d+(?:[.,/:]\d+)*{_ALNUM}*",
            rf"{_ALNUM}+(?:['’](?!(?i:s|d|ll|m|re|ve)\b){_ALNUM}+)?",
            r"([-_.=*~])\1+",
            r".",
        ]
    )
)


class EnglishTokenizer(FrenchTokenizer):
    def __init__(self, vocab: Vocab, *settings: Any) -> None:
        super().__init__(vocab, *(settings or ({}, None, None, TOKEN.finditer)))
