"""Read a batch, run the pipeline on it and encode the records: the work of one process."""

import gc
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..errors import FactsegError
from ..formats import Decision, Problem
from ..formats.pieces import read_piece
from ..formats.records import PIPELINE_KEY, confidence
from ..formats.writers import writer_for
from ..hints import hints_to
from ..loading import load_pipeline
from .batches import BATCH_BYTES, Batch, Result
from .identity import identify

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# A vocabulary keeps every word that it has seen, so the pipeline is loaded afresh past this many.
MAX_NEW_STRINGS = 200_000


class Extractor:
    """Loads its pipeline when it first needs it."""

    def __init__(self, model: str, suffix: str) -> None:
        self.model, self.suffix = model, suffix
        self.identity = ""  # of the pipeline, once it is loaded
        self._nlp: Language | None = None
        self._string_limit = 0

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return Extractor, (self.model, self.suffix)

    def load(self) -> "Language":
        if self._nlp is not None and len(self._nlp.vocab.strings) > self._string_limit:
            self._nlp = None
            gc.collect()  # a pipeline has reference cycles: free it before loading the next
        if self._nlp is None:
            if "spacy" not in sys.modules:
                _import_spacy()
            self._nlp = load_pipeline(self.model)
            self.identity = identify(self._nlp)
            self._string_limit = len(self._nlp.vocab.strings) + MAX_NEW_STRINGS
        return self._nlp

    def __call__(self, batch: Batch) -> Result:
        result = Result(batch.input_bytes)
        decisions: list[Decision] = []
        characters = 0
        for piece in batch.pieces:
            for item in read_piece(piece):
                if isinstance(item, Problem):
                    result.problems.append(item)
                    continue
                decisions.append(item)
                characters += len(item.text)
                if characters > 2 * BATCH_BYTES:  # a small DOCX can hold a long text
                    self._extract(decisions, result)
                    decisions, characters = [], 0
        self._extract(decisions, result)
        result.summary.skipped = sum(problem.skipped for problem in result.problems)
        result.summary.failed = len(result.problems) - result.summary.skipped
        return result

    def _extract(self, decisions: list[Decision], result: Result) -> None:
        with hints_to(result.hints.append):
            annotated = list(self._annotate(decisions, result.problems)) if decisions else []
        for _, doc in annotated:
            if "facts" not in doc.spans:
                raise FactsegError(f'The pipeline {self.model} does not set doc.spans["facts"].')
            doc.user_data[PIPELINE_KEY] = result.pipeline = self.identity
            result.summary.count_decision(bool(doc.spans["facts"]), confidence(doc))
        if annotated:
            result.chunks.append(writer_for(self.suffix).encode(annotated))

    def _annotate(
        self, decisions: list[Decision], problems: list[Problem]
    ) -> Iterator[tuple[Decision, "Doc"]]:
        nlp = self.load()
        try:
            docs = list(nlp.pipe(decision.text for decision in decisions))
        except Exception as error:
            if len(decisions) > 1:  # one decision must not take its batch with it
                for decision in decisions:
                    yield from self._annotate([decision], problems)
            else:
                cause = (
                    f"the pipeline failed on {decisions[0].id} ({type(error).__name__}: {error})"
                )
                problems.append(Problem(decisions[0].source, cause))
        else:
            yield from zip(decisions, docs, strict=True)


def _import_spacy() -> None:
    """Libraries are never garbage. Not scanning them saves a second, most of it at exit."""
    gc.disable()
    try:
        import spacy  # noqa: F401

        gc.freeze()
    finally:
        gc.enable()
