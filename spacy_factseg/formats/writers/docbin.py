"""spaCy's DocBin. The format is one block, so it is built in memory."""

from collections.abc import Iterable
from typing import IO, Any

from pydantic_core import from_json
from spacy.tokens import DocBin

from ..records import carry, to_json
from . import Annotated


def encode(batch: Annotated) -> DocBin:
    docs = DocBin(store_user_data=True)
    for decision, doc in batch:
        own: dict[str, Any] = {"id": decision.id, "source": decision.source}
        if decision.page_starts:
            own["page_starts"] = decision.page_starts
        # MessagePack knows no dates or decimals, and no integer past 64 bits.
        fields = _packable(from_json(to_json(decision.fields)))
        doc.user_data.update(own | carry(fields, [*own, *doc.user_data]))
        docs.add(doc)
    return docs


def write(chunks: Iterable[DocBin], stream: IO[bytes]) -> None:
    docs = DocBin(store_user_data=True)
    for chunk in chunks:
        docs.merge(chunk)
    stream.write(docs.to_bytes())


def _packable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _packable(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_packable, value))
    return str(value) if isinstance(value, int) and value.bit_length() > 63 else value
