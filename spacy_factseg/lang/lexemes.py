"""Quicker ways to the same lexical attributes: a new word costs more than a known sentence."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from spacy.lang import lex_attrs
from spacy.vocab import Vocab


def _like_url(text: str) -> bool:
    return ("." in text or ":" in text) and lex_attrs.like_url(text)


def _like_email(text: str) -> bool:
    return "@" in text and lex_attrs.like_email(text)


def _word_shape(text: str) -> str:
    if 4 < len(text) < 100 and text.isalpha() and text[1:].islower():
        return "Xxxxx" if text[0].isupper() else "xxxx"
    return lex_attrs.word_shape(text)


_QUICKER: dict[Any, Callable[[str], Any]] = {
    lex_attrs.lower: str.lower,
    lex_attrs.prefix: itemgetter(0),
    lex_attrs.suffix: itemgetter(slice(-3, None)),
    lex_attrs.is_alpha: str.isalpha,
    lex_attrs.is_ascii: str.isascii,
    lex_attrs.is_digit: str.isdigit,
    lex_attrs.is_lower: str.islower,
    lex_attrs.is_space: str.isspace,
    lex_attrs.is_title: str.istitle,
    lex_attrs.is_upper: str.isupper,
    lex_attrs.like_email: _like_email,
    lex_attrs.like_url: _like_url,
    lex_attrs.word_shape: _word_shape,
}


def quicken_lexemes(vocab: Vocab) -> None:
    """Getters that a language or a user has replaced are left alone."""
    getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
    getters.update({attr: _QUICKER.get(getter, getter) for attr, getter in getters.items()})
