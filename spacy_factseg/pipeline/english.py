"""An English tokenizer that, like the French one, cuts each chunk in one pass."""

import re

from .tokenizer import OnePassTokenizer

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


class EnglishTokenizer(OnePassTokenizer):
    token = TOKEN
