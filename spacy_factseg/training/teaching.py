"""A teacher pipeline labels decisions, so that another can learn from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.docbin import read_texts, write_splits
from ..corpus.duplicates import DuplicateFinder
from ..corpus.labelled import LabelledText, with_gaps_marked
from ..corpus.splits import Splits
from ..decoding.ordered import best_path
from ..decoding.sections import section_membership
from ..errors import FactsegError
from ..formats import Decision
from ..labels import ANALYSIS, RESUMED, ROLES_KEY, SECTIONS, SECTIONS_KEY, Part
from ..lang.headings import HeadingFinder
from ..pipeline.annotations import get_tags
from ..pipeline.projection import span_parts

# A sentence that the teacher is less sure of gets no section, and so no loss.
_SURE = 0.7


def taught_by(
    teacher: Language, decisions: Iterable[Decision | LabelledText]
) -> Iterator[LabelledText]:
    """Each decision with the sections and the roles that the teacher gives, whichever it has."""
    for doc, decision in teacher.pipe(((d.text, d) for d in decisions), as_tuples=True):
        sections = _sections(doc) if SECTIONS_KEY in doc.spans and doc.spans["facts"] else ()
        roles = tuple(span_parts(doc, ROLES_KEY))
        if SECTIONS_KEY in doc.spans:  # such a pipeline gives no span to a sentence without a role
            roles = with_gaps_marked(roles, len(decision.text))
        yield LabelledText(decision.id, decision.text, sections, roles=roles)


def _sections(doc: Doc) -> tuple[Part, ...]:
    """The teacher's best path, whatever its own decoder."""
    tags = get_tags(doc)
    sections = tags.probabilities @ section_membership(tuple(tags.labels))
    (path,) = best_path([sections])
    taught = np.where(sections[np.arange(len(path)), path] >= _SURE, path, -1)
    parts = []
    for section, run in groupby(range(len(path)), key=taught.__getitem__):
        rows = tags.offsets[list(run)]
        if section >= 0:
            parts.append(Part(SECTIONS[section], int(rows[0, 0]), int(rows[-1, 1])))
    # As in a mined decision, any of the analysis may be resumed testimony.
    return (*parts, *(part._replace(label=RESUMED) for part in parts if part.label == ANALYSIS))


def write_student_corpus(
    teacher: Language, decisions: Iterable[Decision], corpus: Path, output: Path
) -> int:
    """Copy `corpus`, adding the decisions and the roles that it lacks for training.

    Return the number of decisions that the teacher labelled.
    """
    if "factseg_segmenter" not in teacher.pipe_factories.values():
        raise FactsegError("The teacher has no factseg_segmenter, so it finds no facts.")
    if output.resolve() == corpus.resolve():
        raise FactsegError("The student's corpus needs a folder of its own.")
    train, dev, test = (list(read_texts(corpus / f"{s}.spacy")) for s in ("train", "dev", "test"))
    find_headings, duplicates = HeadingFinder(), DuplicateFinder()

    def is_new(text: str) -> bool:
        # Held-back texts have lost their headings, so texts are compared without any.
        bare = LabelledText("", text, (), tuple(find_headings(text))).without_headings()
        return duplicates.is_new(bare.text)

    for known in (*train, *dev, *test):
        is_new(known.text)
    labelled = taught_by(teacher, (decision for decision in decisions if is_new(decision.text)))
    taught = [text.with_headings(find_headings(text.text)) for text in labelled if text.parts]
    with_roles = list(_with_roles(teacher, train))
    write_splits(output, Splits([*with_roles, *taught], dev, test))
    return len(taught) + sum(new != old for new, old in zip(with_roles, train, strict=True))


def _with_roles(teacher: Language, texts: Sequence[LabelledText]) -> Iterator[LabelledText]:
    """Sections stay as the headings gave them."""
    if ROLES_KEY not in teacher("").spans:
        yield from texts
        return
    taught = taught_by(teacher, (text for text in texts if not text.roles))
    for text in texts:
        yield text if text.roles else replace(text, roles=next(taught).roles)
