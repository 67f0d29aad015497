"""The step between initialising a pipeline and training it: fitting its embedders."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..corpus.docbin import read_texts
from ..corpus.labelled import LabelledText
from ..corpus.role_files import labels_of
from ..corpus.roles import extra_texts, roles_example
from ..labels import ROLES_KEY
from ..models.fitted import Document, fit_embedders
from ..models.tokens import sentence_offsets
from ..models.transformer import sentence_texts
from ..pipeline.gold import allowed_labels


def fit_on(nlp: Language, texts: Iterable[LabelledText], *, extra: bool = False) -> None:
    """The labels are those of `texts`, which need not be the tagger's."""
    texts = list(texts)
    labels = labels_of(texts)
    documents = []
    for text in texts:
        example = roles_example(nlp, text, given_sentences=True)
        doc = nlp.get_pipe("factseg_sentencizer")(example.predicted)
        allowed = allowed_labels(example.reference, ROLES_KEY, sentence_offsets([doc])[0], labels)
        documents.append(Document(sentence_texts([doc])[0], allowed))
    embedder: Any = nlp.get_pipe("factseg_embedder")
    fit_embedders(embedder.model, documents, extra=extra)


def build_fit_callback(path: Path | None) -> Callable[[Language], Language]:
    """It reads the corpus itself: spaCy initialises from the first 100 examples of a stream."""

    def fit(nlp: Language) -> Language:
        train = Path(path or "")
        fit_on(nlp, extra_texts(train), extra=True)
        fit_on(nlp, read_texts(train, ROLES_KEY))
        return nlp

    return fit
