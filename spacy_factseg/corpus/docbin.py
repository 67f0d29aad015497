"""Labelled texts on disk, as spaCy's DocBin files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..errors import FactsegError
from ..factories import allow_long_decisions
from ..labels import SECTIONS_KEY
from ..lang.tokenizers import FrenchTokenizer
from .labelled import LabelledText
from .splits import Splits


def write_texts(path: Path, texts: Iterable[LabelledText]) -> None:
    nlp = allow_long_decisions()(spacy.blank("xx"))
    nlp.tokenizer = FrenchTokenizer(nlp.vocab)
    docs = (text.to_doc(nlp) for text in texts)
    DocBin(attrs=["ORTH"], store_user_data=True, docs=docs).to_disk(path)


def write_splits(folder: Path, splits: Splits) -> None:
    """Training text keeps its headings, for the reader to vary. The measured splits lose theirs."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, texts in splits._asdict().items():
        bare = (text.without_headings() for text in texts)
        if texts or name != "extra":
            write_texts(folder / f"{name}.spacy", bare if name in ("dev", "test") else texts)
        else:  # an earlier corpus's would be trained on
            (folder / "extra.spacy").unlink(missing_ok=True)


def is_docbin(path: Path) -> bool:
    return path.suffix.lower() == ".spacy" and path.is_file()


def open_docbin(path: Path) -> DocBin:
    if not path.is_file():
        raise FactsegError(f"There is no corpus file {path}. `factseg mine` makes one.")
    try:
        return DocBin().from_disk(path)
    except ValueError as error:
        raise FactsegError(f"{path} is not a DocBin file.") from error


def read_texts(path: Path, key: str = SECTIONS_KEY) -> Iterator[LabelledText]:
    for doc in open_docbin(path).get_docs(Vocab()):
        yield LabelledText.from_doc(doc, key)


def read_extra(train: Path, key: str = SECTIONS_KEY) -> list[LabelledText]:
    extra = train.with_name("extra.spacy")
    return list(read_texts(extra, key)) if extra.is_file() else []
