"""Labelled texts on disk, as spaCy's DocBin files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..errors import FactsegError
from ..factories import allow_long_decisions
from ..pipeline.tokenizer import FrenchTokenizer
from .collection import Splits
from .labelled import GOLD_KEY, LabelledText


def _french() -> Language:
    nlp = allow_long_decisions()(spacy.blank("xx"))
    nlp.tokenizer = FrenchTokenizer(nlp.vocab)
    return nlp


def write_texts(path: Path, texts: Iterable[LabelledText], key: str = GOLD_KEY) -> None:
    nlp = _french()
    docs = (text.to_doc(nlp, key) for text in texts)
    DocBin(attrs=["ORTH"], store_user_data=True, docs=docs).to_disk(path)


def write_splits(folder: Path, splits: Splits) -> None:
    """Training text keeps its headings, for the reader to vary. The other splits lose theirs."""
    folder.mkdir(parents=True, exist_ok=True)
    write_texts(folder / "train.spacy", splits.train)
    for name, texts in (("dev", splits.dev), ("test", splits.test)):
        write_texts(folder / f"{name}.spacy", (text.without_headings() for text in texts))


def _open(path: Path) -> DocBin:
    if not path.is_file():
        raise FactsegError(f"There is no corpus file {path}. `factseg mine` makes one.")
    return DocBin().from_disk(path)


def count_texts(path: Path) -> int:
    return len(_open(path))


def read_texts(path: Path, key: str = GOLD_KEY) -> Iterator[LabelledText]:
    for doc in _open(path).get_docs(Vocab()):
        yield LabelledText.from_doc(doc, key)
