"""A pipeline's full evaluation, with the offset table of Lou (2021), section 4.3.1."""

import copy
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.language import Language

from ..corpus.labelled import LabelledText
from ..decoding.sections import Decoder, build_purity_decoder
from ..errors import FactsegError
from ..pipeline.segmenter import Segmenter
from .facts import Comparison, compare, summarise

GAMMAS = (0.6, 0.8, 1.0, 1.2, 1.4)
# The row of the pipeline's own decoder. The others are named by their gamma.
OWN_DECODER = "pipeline"
_FARTHEST = 4
# Only one of the pipeline and the labels has facts, so there is no offset.
UNMATCHED = "none"
COLUMNS = (
    f"<-{_FARTHEST}",
    *map(str, range(-_FARTHEST, _FARTHEST + 1)),
    f">{_FARTHEST}",
    UNMATCHED,
)


def _segmenter(nlp: Language) -> Segmenter:
    own = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Segmenter)]
    if not own:
        raise FactsegError("This pipeline has no factseg_segmenter, so it finds no facts.")
    return own[-1]


def with_decoder(nlp: Language, decoder: Decoder) -> Segmenter:
    """A copy of the pipeline's segmenter that decodes in another way."""
    segmenter = copy.copy(_segmenter(nlp))
    segmenter.decoder, segmenter.heading_kind = decoder, None
    return segmenter


def compare_decoders(
    nlp: Language, texts: Sequence[LabelledText], decoders: Mapping[str, Decoder]
) -> dict[str, list[Comparison]]:
    """Tag each text once, and cut it with the pipeline's decoder and with each of `decoders`."""
    segmenters = {name: with_decoder(nlp, decoder) for name, decoder in decoders.items()}
    rows: dict[str, list[Comparison]] = {name: [] for name in (OWN_DECODER, *segmenters)}
    for doc, labelled in zip(nlp.pipe(text.text for text in texts), texts, strict=True):
        rows[OWN_DECODER].append(compare(doc, labelled))
        for name, segmenter in segmenters.items():
            rows[name].append(compare(segmenter(doc), labelled))
    return rows


def count_offsets(comparisons: Iterable[Comparison]) -> dict[str, int]:
    counts = Counter(_column(comparison.end_offset) for comparison in comparisons)
    return {column: counts[column] for column in COLUMNS}


def _column(offset: int | None) -> str:
    if offset is None:
        return UNMATCHED
    if abs(offset) <= _FARTHEST:
        return str(offset)
    return f"<-{_FARTHEST}" if offset < 0 else f">{_FARTHEST}"


def evaluate_facts(
    nlp: Language, texts: Sequence[LabelledText], worst: int = 10, gammas: Sequence[float] = ()
) -> dict[str, Any]:
    """Each of `gammas` adds a row of offsets for the purity rule, in the pipeline's own form."""
    pull_back = getattr(_segmenter(nlp).decoder, "keywords", {}).get("pull_back", False)
    purity_rules = {f"{gamma:g}": build_purity_decoder(gamma, pull_back) for gamma in gammas}
    rows = compare_decoders(nlp, texts, purity_rules)
    wrong = [c for c in rows[OWN_DECODER] if not c.both_within_1]
    wrong.sort(key=lambda c: c.false_positives + c.false_negatives, reverse=True)
    return {
        "decisions": len(texts),
        **summarise(rows[OWN_DECODER]),
        "offsets": {name: count_offsets(row) for name, row in rows.items()},
        "worst": [
            {
                "id": c.id,
                "wrong_sentences": c.false_positives + c.false_negatives,
                "start_offset": c.start_offset,
                "end_offset": c.end_offset,
                "score": c.score,
            }
            for c in wrong[:worst]
        ],
    }


def row_title(name: str) -> str:
    return f"gamma {name}" if name[0].isdigit() else name.replace("_", " ")
