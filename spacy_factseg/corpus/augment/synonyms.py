"""PLSDA's substitution in one sentence (Lou 2021, section 3.4)."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import spacy
import wn
from spacy.tokens import Doc, Token

from ...errors import FactsegError
from ..labelled import Edit
from . import inflection

_WORDNET_POS = {"NOUN": "n", "ADJ": "as"}
# Lower-case words only: the lexicon also has names, codes and debris such as "bail|bau|baux".
_WELL_FORMED = re.compile(r"(?!(?:le|la|les|un|une|se) |[ls]')[a-zà-ÿœ]{2,}(?:[ '-][a-zà-ÿœ]+)*")


class Slot(NamedTuple):
    """The word to replace, and the lemmas that may replace it."""

    start: int
    end: int
    is_noun: bool
    is_feminine: bool
    is_plural: bool
    synonyms: tuple[str, ...]

    def draw(self, sentence: str, rng: random.Random) -> Edit:
        word = rng.choice(self.synonyms)
        feminine = inflection.is_feminine(word) if self.is_noun else self.is_feminine
        if feminine and not self.is_noun:
            word = inflection.feminine(word)
        if self.is_plural:
            word = inflection.plural(word)
        start, determiner = inflection.agree_determiner(sentence, self.start, word, feminine)
        word = inflection.cased_like(sentence[self.start : self.end], word)
        return Edit(start, self.end, determiner + word)


class Thesaurus:
    def __init__(self, lexicon: str, tagger: str) -> None:
        try:
            self._wordnet = wn.Wordnet(lexicon, expand="", normalizer=None)
        except wn.Error as error:
            raise FactsegError(
                f"PLSDA needs the wordnet '{lexicon}'. Run: python -m wn download {lexicon}"
            ) from error
        try:
            self._nlp = spacy.load(tagger, exclude=["parser", "ner", "senter"])
        except OSError as error:
            raise FactsegError(
                f"PLSDA needs the tagger '{tagger}'. Run: python -m spacy download {tagger}"
            ) from error
        self._synonyms = cache(self._look_up)
        self._slots: dict[int, Slot | None] = {}

    def slots(self, sentences: Sequence[str]) -> list[Slot | None]:
        """Each sentence is tagged once, however many epochs there are."""
        new = [s for s in dict.fromkeys(sentences) if hash(s) not in self._slots]
        for sentence, doc in zip(new, self._nlp.pipe(new), strict=True):
            candidates = self._candidates(doc)
            best = max(candidates, key=lambda slot: len(slot.synonyms), default=None)
            self._slots[hash(sentence)] = best
        return [self._slots[hash(sentence)] for sentence in sentences]

    def _candidates(self, doc: Doc) -> Iterator[Slot]:
        for token in doc:
            if token.pos_ not in _WORDNET_POS or not _stands_alone(token):
                continue
            if synonyms := self._synonyms((token.lemma_ or token.text).lower(), token.pos_):
                yield Slot(
                    start=token.idx,
                    end=token.idx + len(token),
                    is_noun=token.pos_ == "NOUN",
                    is_feminine="Gender=Fem" in token.morph,
                    is_plural="Number=Plur" in token.morph,
                    synonyms=synonyms,
                )

    def _look_up(self, lemma: str, pos: str) -> tuple[str, ...]:
        synsets = (s for kind in _WORDNET_POS[pos] for s in self._wordnet.synsets(lemma, kind))
        lemmas = {str(other) for synset in synsets for other in synset.lemmas()} - {lemma}
        return tuple(sorted(filter(_WELL_FORMED.fullmatch, lemmas)))


def _stands_alone(token: Token) -> bool:
    """Not an initial, an abbreviation or half of a compound."""
    around = token.doc[max(token.i - 1, 0) : token.i + 2].text
    in_compound = f"-{token.text}" in around or f"{token.text}-" in around
    abbreviated = f"{token.text}." in around and token.i + 2 < len(token.doc)
    return token.is_alpha and len(token) > 2 and not (in_compound or abbreviated)
