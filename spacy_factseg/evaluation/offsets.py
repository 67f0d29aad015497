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
_UNMATCHED = "none"
COLUMNS = (
    f"<-{_FARTHEST}",
    *map(str, range(-_FARTHEST, _FARTHEST + 1)),
    f">{_FARTHEST}",
    _UNMATCHED,
)


def with_decoder(nlp: Language, decoder: Decoder) -> Segmenter:
    """A copy of the pipeline's segmenter that decodes in another way."""
    own = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Segmenter)]
    if not own:
        raise FactsegError("This pipeline has no factseg_segmenter, so it finds no facts.")
    segmenter = copy.copy(own[-1])
    segmenter.decoder, segmenter.heading_kind = decoder, None
    return segmenter


def compare_decoders(
    nlp: Language, texts: Sequence[LabelledText], decoders: Mapping[str, Decoder]
) -> dict[str, list[Comparison]]:
    """Tag each text once, and cut it with the pipeline's decoder and with each of `decoders`."""
    segmenters = {name: with_decoder(nlp, decoder) for name, decoder in decoders.items()}
    rows: dict[str, list[Comparison]] = {name: [] for name in (OWN_DECODER, *segmenters)}
    for doc, labelled in zip(nlp.pipe(text.text for text in texts), texts, strict=True):
        reference = labelled.to_doc(nlp)
        rows[OWN_DECODER].append(compare(doc, reference))
        for name, segmenter in segmenters.items():
            rows[name].append(compare(segmenter(doc), reference))
    return rows


def count_offsets(comparisons: Iterable[Comparison]) -> dict[str, int]:
    counts = Counter(_column(comparison.end_offset) for comparison in comparisons)
    return {column: counts[column] for column in COLUMNS}


def _column(offset: int | None) -> str:
    if offset is None:
        return _UNMATCHED
    if abs(offset) <= _FARTHEST:
        return str(offset)
    return f"<-{_FARTHEST}" if offset < 0 else f">{_FARTHEST}"


def evaluate_facts(nlp: Language, texts: Sequence[LabelledText], worst: int = 10) -> dict[str, Any]:
    purity_rules = {f"{gamma:g}": build_purity_decoder(gamma) for gamma in GAMMAS}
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
    return name if name == OWN_DECODER else f"gamma {name}"


def describe_facts(result: Mapping[str, Any]) -> str:
    """The result of `evaluate_facts` as plain-text tables."""
    lines = [
        f"{result['decisions']} decisions",
        "End of the facts: exact {end_exact:.3f}, within 1 sentence {end_within_1:.3f}, "
        "beyond 4 {end_beyond_4:.3f}; start and end within 1 {both_within_1:.3f}".format(**result),
        "Sentences: accuracy {facts_acc:.3f}, precision {facts_p:.3f}, recall {facts_r:.3f}, "
        "F1 {facts_f:.3f}".format(**result),
        "",
        "Decisions by the offset of the end, in sentences (negative: cut too early)",
        " " * 10 + "".join(f"{column:>6}" for column in COLUMNS),
    ]
    for name, counts in result["offsets"].items():
        lines.append(f"{row_title(name):10}" + "".join(f"{count:6}" for count in counts.values()))
    if result["worst"]:
        lines += ["", "Worst decisions", "Wrong sentences   Start     End   Score  Id"]
    for row in result["worst"]:
        offsets = (row["start_offset"], row["end_offset"])
        cells = [_UNMATCHED if offset is None else f"{offset:+}" for offset in offsets]
        cells.append("" if row["score"] is None else f"{row['score']:.2f}")
        padded = "".join(f"{cell:>8}" for cell in cells)
        lines.append(f"{row['wrong_sentences']:15}{padded}  {row['id']}")
    return "\n".join(lines)
