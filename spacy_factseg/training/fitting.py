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


def fit_on(
    nlp: Language,
    texts: Iterable[LabelledText],
    *,
    extra: bool = False,
    given_sentences: bool = True,
) -> None:
    """On the roles and the sections that `texts` have, which need not be the tagger's."""
    texts = list(texts)
    roles = roles_of(texts)
    sections = sorted({part.label for text in texts for part in text.parts})
    documents = []
    for text in texts:
        doc = to_example(nlp, text, given_sentences=given_sentences).predicted
        (offsets,) = sentence_offsets([nlp.get_pipe("factseg_sentencizer")(doc)])
        kinds = ((text.roles, roles), (text.parts, sections))
        allowed = [allowed_labels(parts, offsets, labels) for parts, labels in kinds if labels]
        documents.append(Document(sentence_texts([doc])[0], allowed))
    embedder: Any = nlp.get_pipe("factseg_embedder")
    fit_embedders(embedder.model, documents, extra=extra)


def build_fit_callback(
    path: Path | None, given_sentences: bool = True
) -> Callable[[Language], Language]:
    """It reads the corpus itself: spaCy initialises from the first 100 examples of a stream."""

    def fit(nlp: Language) -> Language:
        train = Path(path or "")
        fit_on(nlp, read_extra(train), extra=True, given_sentences=given_sentences)
        fit_on(nlp, read_texts(train), given_sentences=given_sentences)
        return nlp

    return fit
