"""The corpus reader of our training configs."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from ..labels import ROLES_KEY, SECTIONS_KEY
from ..models.sentences import marked_sentences, set_sentences
from .augment.variation import Variation
from .docbin import open_docbin, read_extra, read_texts
from .labelled import LabelledText, roles_of

Augmenter = Callable[[Language, Example], Iterator[Example]]
_SHUFFLED = 128


def to_example(
    nlp: Language, labelled: LabelledText, key: str = SECTIONS_KEY, given_sentences: bool = False
) -> Example:
    """With `given_sentences`, each span of a role is one sentence. The splitter cuts the rest."""
    example = Example(doc := nlp.make_doc(labelled.text), labelled.to_doc(nlp, key))
    if given_sentences and len(doc):
        starts: Any = np.zeros(len(doc) + 1, dtype=np.int64)
        for span in example.reference.spans[ROLES_KEY]:
            starts[span.start : span.end + 1] = -1
            starts[span.start] = 1
            # What follows opens a sentence, unless it is the whitespace before the next one.
            starts[span.end + (span.end < len(doc) and doc[span.end].is_space)] = 1
        doc.from_array([SENT_START], starts[:-1].view(np.uint64))
        nlp.get_pipe("factseg_sentencizer")(doc)
        set_sentences(doc, marked_sentences(doc), given=True)
    return example


@dataclass
class Corpus:
    """Reads a DocBin's text and labelled spans, and tokenizes with the pipeline being trained.

    Each pass is shuffled and varied anew, so stream it (`max_epochs = -1`).
    """

    path: Path | None
    spans_key: str
    variation: Variation | None
    augmenter: Augmenter | None
    limit: int
    given_sentences: bool
    extra: float
    rng: random.Random

    def epoch_size(self) -> int:
        """How many of its own examples a pass has."""
        count = len(open_docbin(Path(self.path))) if self.path else 0
        return min(count, self.limit or count) * getattr(self.augmenter, "factor", 1)

    @cached_property
    def _texts(self) -> list[LabelledText]:
        return list(read_texts(Path(self.path or ""), self.spans_key))[: self.limit or None]

    @cached_property
    def _extra(self) -> list[LabelledText]:
        return read_extra(Path(self.path or ""), self.spans_key) if self.extra else []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        # An augmenter's copies of a decision would otherwise fill consecutive updates.
        for block in minibatch(self._examples(nlp), _SHUFFLED if self.augmenter else 1):
            yield from self.rng.sample(block, len(block))

    def _examples(self, nlp: Language) -> Iterator[Example]:
        drawn = min(round(self.extra * len(self._texts)), len(self._extra))
        texts = self._texts + self.rng.sample(self._extra, drawn)
        for labelled in self.rng.sample(texts, len(texts)):
            varied = self.variation(labelled, self.rng) if self.variation else labelled
            example = to_example(nlp, varied, self.spans_key, self.given_sentences)
            yield from self.augmenter(nlp, example) if self.augmenter else [example]


def build_corpus(
    path: Path | None,
    spans_key: str = SECTIONS_KEY,
    variation: Variation | None = None,
    augmenter: Augmenter | None = None,
    limit: int = 0,
    seed: int = 0,
    given_sentences: bool = False,
    extra: float = 0.0,
) -> Callable[[Language], Iterator[Example]]:
    """`extra` documents of extra.spacy are drawn for each of the corpus's own."""
    rng = random.Random(seed)
    return Corpus(path, spans_key, variation, augmenter, limit, given_sentences, extra, rng)


def read_labels(path: Path | None) -> list[str]:
    """All of a corpus's roles. spaCy would look only at the first 100 examples of a stream."""
    return roles_of(read_texts(Path(path))) if path else []
