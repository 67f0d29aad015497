"""Turns sentence probabilities into span groups."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, SpanGroup

from ..decoding.account import drop_unsupported_ending, resumed_events, shape_facts
from ..decoding.confidence import Calibration, Evidence, weigh_cut
from ..decoding.sections import (
    ANALYSIS_INDEX,
    FACTS_INDEX,
    Decoder,
    Path,
    Probabilities,
    section_membership,
)
from ..labels import FACTS, OTHER, RESUMED, ROLES, SECTIONS, SECTIONS_KEY
from .annotations import SentenceTags, get_tags, runs_of, sentences_span
from .batching import BatchPipe
from .joinder import pass_joinder
from .own_headings import (
    HeadingKind,
    follow_analysis_heading,
    follow_closing_headings,
    follow_frame,
    heading_kinds,
    heads_analysis,
)
from .roles import write_roles


class Cut(NamedTuple):
    """A decision's sections. There is `evidence` if it has facts."""

    tags: SentenceTags
    sections: Probabilities
    path: Path
    evidence: Evidence | None


class Segmenter(BatchPipe):
    """Writes `doc.spans["facts"]`, `["sections"]`, `["facts_resumed"]` and any `["roles"]`."""

    def __init__(
        self,
        name: str,
        decoder: Decoder,
        calibration: Calibration,
        heading_kind: HeadingKind | None,
        scorer: Callable[..., Any] | None,
    ) -> None:
        self.name, self.decoder, self.calibration, self.scorer = name, decoder, calibration, scorer
        self.heading_kind = heading_kind

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc, cut in zip(docs, self.predict(docs), strict=True):
            self._write(doc, *cut)

    def predict(self, docs: Sequence[Doc]) -> list[Cut]:
        tags = [get_tags(doc) for doc in docs]
        membership = section_membership(tuple(tags[0].labels))
        sections = [tagged.probabilities @ membership for tagged in tags]
        decoded = zip(docs, tags, sections, self.decoder(sections), strict=True)
        return [self._cut(*document) for document in decoded]

    def _cut(self, doc: Doc, tags: SentenceTags, sections: Probabilities, path: Path) -> Cut:
        if len(path) < 2 or tags.probability_of(OTHER).sum() > len(path) / 2:
            return Cut(tags, sections, path[:0], None)
        kinds = {}
        if tags.roles is not None:
            pass_joinder(doc, tags.offsets, path, tags.roles)
        if self.heading_kind:
            kinds = heading_kinds(doc, tags.offsets, path, self.heading_kind)
            follow_analysis_heading(path, kinds)
        if tags.roles is not None:
            if kinds:
                follow_frame(path, kinds, tags.roles)
            shape_facts(path, tags.roles)
            drop_unsupported_ending(path, tags.roles)
            follow_closing_headings(path, kinds, tags.roles)
        start, end = path.searchsorted((FACTS_INDEX, ANALYSIS_INDEX)).tolist()
        if start == end:
            return Cut(tags, sections, path, None)
        at_heading = heads_analysis(kinds, end, tags.roles)
        return Cut(tags, sections, path, weigh_cut(sections, tags.roles, start, end, at_heading))

    def _write(
        self,
        doc: Doc,
        tags: SentenceTags,
        sections: Probabilities,
        path: Path,
        evidence: Evidence | None,
    ) -> None:
        bounds = path.searchsorted(range(len(SECTIONS) + 1)).tolist()
        spans = {
            label: sentences_span(doc, tags.offsets[start:end], label)
            for label, start, end in zip(SECTIONS, bounds, bounds[1:], strict=False)
            if start < end
        }
        doc.spans[SECTIONS_KEY] = list(spans.values())
        if evidence:
            confidence = self.calibration.of_cut(evidence, tags.familiarity)
            facts, scores = [spans[FACTS]], [confidence]
        else:
            confidence, facts, scores = self.calibration.of_no_facts(sections), [], []
        attrs = {"scores": scores, "confidence": confidence}
        doc.spans["facts"] = SpanGroup(doc, name="facts", attrs=attrs, spans=facts)

        if tags.roles is None:
            resumed = (tags.probability_of(RESUMED) > 0.5) & bool(facts)
        else:
            resumed = resumed_events(tags.roles)
            write_roles(doc, tags.offsets, (*ROLES, None), tags.roles[: len(path)])
        runs = runs_of(resumed[: len(path)] & (path == ANALYSIS_INDEX))
        doc.spans["facts_resumed"] = [
            sentences_span(doc, tags.offsets[start:end], FACTS) for start, end in runs
        ]
