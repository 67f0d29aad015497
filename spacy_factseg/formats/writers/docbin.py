"""spaCy's DocBin. The format is one block, so it is built in memory."""

from collections.abc import Iterable
from typing import IO, Any

from pydantic_core import from_json
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..records import carry, to_json
from . import Annotated

_TOKEN_ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB")


def encode(batch: Annotated) -> DocBin:
    # Empty token attributes would take four times the memory of the rest.
    is_rich = any(doc.has_annotation(name) for _, doc in batch for name in _TOKEN_ANNOTATIONS)
    docs = DocBin(store_user_data=True) if is_rich else _lean_docbin()
    for decision, doc in batch:
        own: dict[str, Any] = {"id": decision.id, "source": decision.source}
        if decision.page_starts:
            own["page_starts"] = decision.page_starts
        # MessagePack knows no dates or decimals, and no integer past 64 bits.
        fields = _packable(from_json(to_json(decision.fields)))
        doc.user_data.pop("factseg.vectors", None)  # larger than all the rest, and of no more use
        doc.user_data.update(own | carry(fields, [*own, *doc.user_data]))
        docs.add(doc)
    return docs


def write(chunks: Iterable[DocBin], stream: IO[bytes]) -> None:
    docs = _lean_docbin()
    for chunk in chunks:
        if chunk.attrs != docs.attrs:
            docs, chunk = _with_all_attributes(docs), _with_all_attributes(chunk)
        docs.merge(chunk)
    stream.write(docs.to_bytes())


def _lean_docbin() -> DocBin:
    return DocBin(["ORTH", "SENT_START"], store_user_data=True)


def _with_all_attributes(docs: DocBin) -> DocBin:
    if docs.attrs != _lean_docbin().attrs:
        return docs
    return DocBin(store_user_data=True, docs=docs.get_docs(Vocab()))


def _packable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _packable(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_packable, value))
    return str(value) if isinstance(value, int) and value.bit_length() > 63 else value
