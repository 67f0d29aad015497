"""The corpus reader of our training configs."""

import random
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from .docbin import read_texts
from .labelled import GOLD_KEY, LabelledText
from .variation import Variation

Augmenter = Callable[[Language, Example], Iterator[Example]]
_SHUFFLED = 128


def to_example(nlp: Language, labelled: LabelledText, key: str = GOLD_KEY) -> Example:
    return Example(nlp.make_doc(labelled.text), labelled.to_doc(nlp, key))


class LabelledCorpus:
    """Reads a DocBin's text and labelled spans, and tokenizes with the pipeline being trained.

    With a `variation`, each pass is shuffled and varied anew: stream it (`max_epochs = -1`).
    """

    def __init__(
        self,
        path: Path | None,
        spans_key: str,
        variation: Variation | None,
        augmenter: Augmenter | None,
        limit: int,
        seed: int,
    ) -> None:
        self._path, self._key, self._limit = path, spans_key, limit
        self._variation, self._augmenter = variation, augmenter
        self._rng = random.Random(seed)

    @cached_property
    def _texts(self) -> list[LabelledText]:
        return list(read_texts(Path(self._path or ""), self._key))[: self._limit or None]

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if not self._augmenter:
            yield from self._examples(nlp)
            return
        # An augmenter's copies of a decision would otherwise fill consecutive updates.
        for block in minibatch(self._examples(nlp), _SHUFFLED):
            yield from self._rng.sample(block, len(block))

    def _examples(self, nlp: Language) -> Iterator[Example]:
        texts = self._texts
        for labelled in self._rng.sample(texts, len(texts)) if self._variation else texts:
            varied = self._variation(labelled, self._rng) if self._variation else labelled
            example = to_example(nlp, varied, self._key)
            yield from self._augmenter(nlp, example) if self._augmenter else [example]


def build_corpus(
    path: Path | None,
    spans_key: str = GOLD_KEY,
    variation: Variation | None = None,
    augmenter: Augmenter | None = None,
    limit: int = 0,
    seed: int = 0,
) -> Callable[[Language], Iterator[Example]]:
    return LabelledCorpus(path, spans_key, variation, augmenter, limit, seed)
