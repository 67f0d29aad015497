"""Labelled decisions to evaluate on, from a DocBin or from anything that can be mined."""

from collections.abc import Callable
from pathlib import Path

from spacy.vocab import Vocab

from ..errors import FactsegError
from ..labels import SECTIONS_KEY
from ..lang.headings import HeadingFinder
from .collection import collect
from .docbin import is_docbin, open_docbin
from .labelled import HEADINGS_KEY, LabelledText


def read_gold_standard(
    path: Path, find_headings: HeadingFinder, text_field: str, tell: Callable[[str], object]
) -> list[LabelledText]:
    """`tell` is given the account of what was kept and left out."""
    if not is_docbin(path):
        collection = collect([path], find_headings, text_field)
        tell(collection.describe())
        return collection.texts

    docs = open_docbin(path)
    texts = []
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        doc.user_data["id"] = doc.user_data.get("id") or f"{path.name} #{number}"
        text = LabelledText.from_doc(doc)
        if HEADINGS_KEY not in doc.spans:
            text = text.with_headings(find_headings(text.text))
        if text.parts:
            texts.append(text)
    if not texts:
        raise FactsegError(f'No Doc in {path} has labelled spans in doc.spans["{SECTIONS_KEY}"].')
    if len(texts) < len(docs):
        tell(f"Left out {len(docs) - len(texts)} Docs that have no labels.")
    return texts
