"""Tokenizers with ordinary tokens, several times as fast as the stock ones.

The stock tokenizer stops caching for the rest of a text at its first special case, and strips
affixes one at a time, which is quadratic on a rule of dashes. These have no special cases and
cut each uncached chunk in one pass of one expression.
"""

import re
from typing import Any

from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from .lexemes import quicken_lexemes

_CACHED_CHUNKS = 1_000_000
_PLAIN_WORD = re.compile(r"[^\W\d_]+\Z")
_MARKS = "\u0300-\u036f\u00ad"
_ALNUM = rf"[\w{_MARKS}]"
_LETTER = rf"(?:[^\W\d_]|[{_MARKS}])"
_APOSTROPHE = "['’ʼ‘`´]"
_E_ACUTE = "(?:é|e\u0301)"
_WHOLE = (
    rf"(?:etc|janv|f{_E_ACUTE}vr|avr|juill|sept|oct|nov|d{_E_ACUTE}c|av|apr|cf|dr|mm|mr|mme|mlle|ste?)\."
    rf"|(?-i:n°)|aujourd{_APOSTROPHE}hui|prud{_APOSTROPHE}hom\w+"
    r"|rendez-vous|peut-être|procès-verba\w+|bien-fondé"
)
_BOUND_PREFIXES = (
    "anti|après|arrière|au|avant|basse?|celle|celui|co|contre|demi|elle|ex|extra|franco|grand|"
    "haute?|inter|jean|là|lui|marie|mi|micro|non|outre|par|post|pré|quasi|sainte?|semi|sous|vice"
)
_CLITICS = "ce|elles?|en|ils?|je|là|moi|nous|on|t|vous"
_FRENCH = re.compile(
    "|".join(
        [
            # Common chunks, which would come out the same from the rules below.
            r"^[^\W\d_]++(?=[,;:)]+$)|[,;:()]",
            r"\s+",
            r"(?:https?://|www\.)\S*[\w/]",
            r"[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]+)+",
            rf"(?i:{_WHOLE})",
            r"(?:[^\W\d_]\.(?!\.))+",
            rf"{_LETTER}+{_APOSTROPHE}(?={_LETTER})",
            rf"(?i:(?:{_BOUND_PREFIXES})-(?!(?:ce|elles?|ils?|on|t)\b)){_LETTER}+",
            rf"(?<={_LETTER})-(?:{_CLITICS})(?!{_ALNUM})",
            rf"{_LETTER}?\d+(?:[.,/:]\d+)*{_ALNUM}*",
            rf"(?!_){_ALNUM}+",
            r"([-_.=*~])\1+",
            r".",
        ]
    )
)
_ENGLISH_ALNUM = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
_ENGLISH = re.compile(
    "|".join(
        [
            r"\s+",
            r"(?:https?://|www\.)\S*[\w/]",
            r"[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]+)+",
            r"(?:[^\W\d_]\.(?!\.))+",
            rf"(?<=\w)['’](?i:s|d|ll|m|re|ve)(?!{_ENGLISH_ALNUM})",
            rf"\d+(?:[.,/:]\d+)*{_ENGLISH_ALNUM}*",
            rf"{_ENGLISH_ALNUM}+(?:['’](?!(?i:s|d|ll|m|re|ve)\b){_ENGLISH_ALNUM}+)?",
            r"([-_.=*~])\1+",
            r".",
        ]
    )
)


class OnePassTokenizer(Tokenizer):
    """Cuts each chunk into the matches of `token`."""

    token: re.Pattern[str]

    def __init__(self, vocab: Vocab, *settings: Any) -> None:
        # Unpickling passes the rules and patterns as `settings`, but not the cache size.
        settings = settings or ({}, None, None, self.token.finditer, _PLAIN_WORD.match)
        super().__init__(vocab, *settings, max_cache_size=_CACHED_CHUNKS)
        quicken_lexemes(vocab)

    def score(self, examples: Any, **settings: Any) -> dict[str, float]:
        """Our corpora have no gold tokens, and aligning them would take most of an evaluation."""
        return {}


class FrenchTokenizer(OnePassTokenizer):
    token = _FRENCH


class EnglishTokenizer(OnePassTokenizer):
    token = _ENGLISH
