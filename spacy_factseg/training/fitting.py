"""The step between initialising a pipeline and training it: fitting its embedders."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..corpus.docbin import read_extra, read_texts
from ..corpus.labelled import LabelledText, roles_of
from ..corpus.reader import to_example
from ..models.encoders.fitted import Document, fit_embedders
from ..models.sentences import sentence_offsets, sentence_texts
from ..pipeline.projection import allowed_labels


def fit_on(nlp: Language, texts: Iterable[LabelledText], *, extra: bool = False) -> None:
    """The labels are those of `texts`, which need not be the tagger's."""
    texts = list(texts)
    labels = roles_of(texts)
    documents = []
    for text in texts:
        doc = to_example(nlp, text, given_sentences=True).predicted
        allowed = allowed_labels(text.roles, sentence_offsets([doc])[0], labels)
        documents.append(Document(sentence_texts([doc])[0], allowed))
    embedder: Any = nlp.get_pipe("factseg_embedder")
    fit_embedders(embedder.model, documents, extra=extra)


def build_fit_callback(path: Path | None) -> Callable[[Language], Language]:
    """It reads the corpus itself: spaCy initialises from the first 100 examples of a stream."""

    def fit(nlp: Language) -> Language:
        train = Path(path or "")
        fit_on(nlp, read_extra(train), extra=True)
        fit_on(nlp, read_texts(train))
        return nlp

    return fit
