"""PLSDA: part-of-speech-based lexical substitution data augmentation (Lou 2021, section 3.4)."""

import random
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ...errors import FactsegError
from ...labels import MODEL_WRITTEN, Part
from ...models.sentences import sentence_offsets
from ...pipeline.sentencizer import LegalSentencizer
from ..labelled import Edit, LabelledText

if TYPE_CHECKING:
    from .synonyms import Thesaurus

_BLANK = re.compile(r"\s")
# Longer stretches are tables or unpunctuated text, which would only cost the tagger memory.
_LONGEST_SENTENCE = 5000


@lru_cache(maxsize=1)  # spaCy builds an augmenter more than once in a run
def _thesaurus(lexicon: str, tagger: str) -> "Thesaurus":
    from .synonyms import Thesaurus

    return Thesaurus(lexicon, tagger)


class PLSDA:
    """Yields the example, then `factor - 1` copies with one word replaced in each sentence.

    A draw depends on the seed, the copy's number and the sentence alone. Every epoch thus sees
    the same enlarged corpus, as in the thesis, and a frozen encoder embeds it once.
    """

    def __init__(self, thesaurus: "Thesaurus", factor: int, seed: int) -> None:
        self._thesaurus, self.factor, self._seed = thesaurus, factor, seed
        self._sentencizer = LegalSentencizer("plsda", "fr", [])

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        reference = example.reference
        text = _BLANK.sub(" ", reference.text)
        (offsets,) = sentence_offsets([self._sentencizer(reference.copy())])
        spans = [(start, end) for start, end in offsets.tolist() if end - start < _LONGEST_SENTENCE]
        sentences = [text[start:end] for start, end in spans]
        slots = self._thesaurus.slots(sentences)
        yield example
        for copy in range(1, self.factor):
            edits = []
            for (offset, _), sentence, slot in zip(spans, sentences, slots, strict=True):
                if slot:
                    rng = random.Random(f"{self._seed} {copy} {sentence}")
                    start, end, word = slot.draw(sentence, rng)
                    edits.append(Edit(offset + start, offset + end, word))
            yield _edited(nlp, example, edits)


def _edited(nlp: Language, example: Example, edits: list[Edit]) -> Example:
    """Every span group follows the edits, and so do sentences that were given."""
    old = example.reference
    source = old.text
    text = LabelledText("", source, ()).edited(edits).text
    predicted, reference = nlp.make_doc(text), nlp.make_doc(text)
    reference.user_data["id"] = old.user_data.get("id", "")
    reference.user_data[MODEL_WRITTEN] = old.user_data.get(MODEL_WRITTEN, False)
    for key, group in old.spans.items():
        ranges = [(span.label_, span.start_char, span.end_char) for span in group]
        reference.spans[key] = _moved(source, ranges, edits, reference)
    for before, after in ((old, reference), (example.predicted, predicted)):
        if before.has_annotation("SENT_START"):
            ranges = [("", span.start_char, span.end_char) for span in before.sents]
            starts = {span.start for span in _moved(source, ranges, edits, after)}
            for token in after[1:]:
                token.is_sent_start = token.i in starts
    return Example(predicted, reference)


def _moved(
    source: str, ranges: list[tuple[str, int, int]], edits: list[Edit], doc: Doc
) -> list[Span]:
    parts = LabelledText("", source, tuple(map(Part._make, ranges))).edited(edits).parts
    spans = (doc.char_span(a, b, label, alignment_mode="expand") for label, a, b in parts)
    return [span for span in spans if span]


def build_plsda(
    factor: int = 2, seed: int = 0, lexicon: str = "omw-fr", tagger: str = "fr_core_news_sm"
) -> Callable[[Language, Example], Iterator[Example]]:
    if factor not in (2, 3):
        raise FactsegError(f"PLSDA's factor is 2 or 3, not {factor}.")
    return PLSDA(_thesaurus(lexicon, tagger), factor, seed)
