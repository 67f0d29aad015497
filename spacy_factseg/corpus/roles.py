"""A corpus of sentence labels: how it is split, stored and read for training."""

import hashlib
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.training import Example

from ..errors import FactsegError
from ..labels import ROLES_KEY
from .docbin import read_texts, write_texts
from .duplicates import DuplicateFinder
from .labelled import LabelledText, Part
from .overlap import without_overlap
from .reader import to_example
from .role_files import labels_of, read_role_files, with_standard_roles
from .variation import Variation

_DEV_SHARE, _TEST_SHARE = 0.1, 0.15


def collect_roles(path: Path, keep_labels: bool = False) -> list[LabelledText]:
    """The distinct documents that have labels, from labelled files or from a DocBin."""
    is_docbin = path.suffix.lower() == ".spacy"
    texts = list(read_texts(path, ROLES_KEY) if is_docbin else read_role_files(path))
    duplicates = DuplicateFinder()
    texts = texts if keep_labels else with_standard_roles(texts)
    if not (kept := [text for text in texts if text.parts and duplicates.is_new(text.text)]):
        raise FactsegError(f"There is no labelled sentence in {path}.")
    return kept


def in_fixed_order(texts: Iterable[LabelledText]) -> list[LabelledText]:
    """Shuffled, and the same whatever the files are called."""
    return sorted(texts, key=lambda text: hashlib.sha256(text.text.encode()).digest())


def split_roles(
    texts: list[LabelledText], test: list[LabelledText], extra: list[LabelledText]
) -> dict[str, list[LabelledText]]:
    """`extra` comes from other sources or from a teacher. Nothing trained on overlaps a test."""
    texts = in_fixed_order(texts)
    dev_size = max(round(_DEV_SHARE * len(texts)), 1)
    test = test or texts[-max(round(_TEST_SHARE * len(texts)), 1) :]
    held_out = {text.text for text in test}
    texts = without_overlap([text for text in texts if text.text not in held_out], test)
    dev = texts[:dev_size]
    if not (train := without_overlap(texts[dev_size:], dev)):
        raise FactsegError("Too few labelled documents: training needs three distinct ones.")
    extra = without_overlap(extra, train + dev + test)
    return {"train": train, "dev": dev, "test": test, "extra": extra}


def write_roles(folder: Path, splits: Mapping[str, Iterable[LabelledText]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, texts in splits.items():
        write_texts(folder / f"{name}.spacy", texts, ROLES_KEY)


def taught_by(teacher: Language, texts: Iterable[tuple[str, str]]) -> Iterator[LabelledText]:
    """Each (text, id), labelled by a roles pipeline."""
    for doc, id in teacher.pipe(texts, as_tuples=True):
        if ROLES_KEY not in doc.spans:
            raise FactsegError("The teacher must be a roles pipeline.")
        parts = (Part(s.label_, s.start_char, s.end_char) for s in doc.spans[ROLES_KEY])
        yield LabelledText(id, doc.text, tuple(parts))


def roles_example(nlp: Language, labelled: LabelledText, given_sentences: bool) -> Example:
    """With `given_sentences`, each labelled span is one sentence. The splitter cuts the rest."""
    example = to_example(nlp, labelled, ROLES_KEY)
    if given_sentences and len(doc := example.predicted):
        starts: Any = np.zeros(len(doc) + 1, dtype=np.int64)
        for span in example.reference.spans[ROLES_KEY]:
            starts[span.start : span.end + 1] = -1
            starts[span.start] = 1
            # What follows opens a sentence, unless it is the whitespace before the next one.
            after = span.end + (span.end < len(doc) and doc[span.end].is_space)
            starts[after] = 1
        doc.from_array([SENT_START], starts[:-1].view(np.uint64))
    return example


def extra_texts(train: Path) -> list[LabelledText]:
    extra = train.with_name("extra.spacy")
    return list(read_texts(extra, ROLES_KEY)) if extra.is_file() else []


class RolesCorpus:
    """Each pass is shuffled anew, with `extra` extra documents drawn for each of its own."""

    def __init__(
        self,
        path: Path | None,
        given_sentences: bool,
        extra: float,
        variation: Variation | None,
        seed: int,
    ) -> None:
        self._path, self._given_sentences = Path(path or ""), given_sentences
        self._extra_share, self._variation = extra, variation
        self._rng = random.Random(seed)

    @cached_property
    def _texts(self) -> list[LabelledText]:
        return list(read_texts(self._path, ROLES_KEY))

    @cached_property
    def _extra(self) -> list[LabelledText]:
        return extra_texts(self._path) if self._extra_share else []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        drawn = min(round(self._extra_share * len(self._texts)), len(self._extra))
        texts = self._texts + self._rng.sample(self._extra, drawn)
        self._rng.shuffle(texts)
        for text in texts:
            varied = self._variation(text, self._rng) if self._variation else text
            yield roles_example(nlp, varied, self._given_sentences)


def build_roles_corpus(
    path: Path | None,
    given_sentences: bool = False,
    extra: float = 0.0,
    variation: Variation | None = None,
    seed: int = 0,
) -> Callable[[Language], Iterator[Example]]:
    return RolesCorpus(path, given_sentences, extra, variation, seed)


def read_labels(path: Path | None) -> list[str]:
    """All of a corpus's labels. spaCy would look only at the first 100 examples of a stream."""
    return labels_of(read_texts(Path(path or ""), ROLES_KEY))
