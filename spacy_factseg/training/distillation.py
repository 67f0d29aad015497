"""A teacher pipeline labels decisions, so that the small pipeline can learn from it."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.collection import Splits
from ..corpus.docbin import read_texts, write_texts
from ..corpus.duplicates import DuplicateFinder
from ..corpus.headings import HeadingFinder
from ..corpus.labelled import LabelledText, Part
from ..decoding.sections import best_path, section_membership
from ..errors import FactsegError
from ..formats import Decision
from ..labels import ANALYSIS, RESUMED, SECTIONS
from ..pipeline.annotations import get_tags
from ..pipeline.segmenter import Segmenter

# A sentence that the teacher is less sure of gets no label, and so no loss.
_SURE = 0.7


def taught_parts(doc: Doc) -> tuple[Part, ...]:
    """The teacher's best path, whatever its own decoder: the purity rule cuts a sentence late."""
    tags = get_tags(doc)
    sections = tags.probabilities @ section_membership(tags.labels)
    (path,) = best_path([sections])
    taught = np.where(sections[np.arange(len(path)), path] >= _SURE, path, -1)
    parts = []
    for section, run in groupby(range(len(path)), key=taught.__getitem__):
        rows = tags.offsets[list(run)]
        if section >= 0:
            parts.append(Part(SECTIONS[section], int(rows[0, 0]), int(rows[-1, 1])))
    # As in a mined decision, any of the analysis may be resumed testimony.
    return (*parts, *(part._replace(label=RESUMED) for part in parts if part.label == ANALYSIS))


def unseen(decisions: Iterable[Decision], known: Iterable[LabelledText]) -> Iterator[Decision]:
    """Held-back texts have lost their headings, so texts are compared without any."""
    find_headings, duplicates = HeadingFinder(), DuplicateFinder()

    def is_new(text: str) -> bool:
        bare = LabelledText("", text, (), tuple(find_headings(text))).without_headings()
        return duplicates.is_new(bare.text)

    for labelled in known:
        is_new(labelled.text)
    return (decision for decision in decisions if is_new(decision.text))


def write_student_corpus(
    teacher: Language, decisions: Iterable[Decision], corpus: Path, output: Path
) -> int:
    """Copy `corpus`, with the decisions that it lacks added for training. Return their number."""
    if not any(isinstance(pipe, Segmenter) for _, pipe in teacher.pipeline):
        raise FactsegError("The teacher has no factseg_segmenter, so it finds no facts.")
    if output.resolve() == corpus.resolve():
        raise FactsegError("The student's corpus needs a folder of its own.")
    splits = Splits(*(list(read_texts(corpus / f"{name}.spacy")) for name in Splits._fields))
    new = unseen(decisions, [text for split in splits for text in split])
    find_headings = HeadingFinder()
    taught = []
    for doc, decision in teacher.pipe(((d.text, d) for d in new), as_tuples=True):
        if doc.spans["facts"] and (parts := taught_parts(doc)):
            labelled = LabelledText(decision.id, decision.text, parts)
            taught.append(labelled.with_headings(find_headings(decision.text)))
    output.mkdir(parents=True, exist_ok=True)
    write_texts(output / "train.spacy", [*splits.train, *taught])
    for name in ("dev.spacy", "test.spacy"):
        shutil.copyfile(corpus / name, output / name)
    return len(taught)
