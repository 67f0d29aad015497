"""A text with labelled character ranges, and edits that keep the ranges right."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..labels import (
    ANNEX,
    HEADER,
    MODEL_WRITTEN,
    NO_ROLE,
    ROLES_KEY,
    RULING,
    SECTIONS_KEY,
    UNKNOWN,
    Part,
)
from ..models.tokens import doc_text

HEADINGS_KEY = "headings"


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""


@dataclass(frozen=True)
class LabelledText:
    """Where `parts` overlap, any of their labels is right. Where there is none, any label is.

    The same holds of `roles`.
    """

    id: str
    text: str
    parts: tuple[Part, ...]
    headings: tuple[Part, ...] = ()
    model_written: bool = False
    roles: tuple[Part, ...] = ()

    def edited(self, edits: Iterable[Edit]) -> "LabelledText":
        """Apply edits. One that overlaps an earlier one starts where that one ends."""
        applied: list[Edit] = []
        pieces, position = [], 0
        for start, end, text in sorted(edits):
            if end >= position:
                applied.append(Edit(max(start, position), end, text))
                pieces += [self.text[position:start], text]
                position = end
        ends = [edit.end for edit in applied]
        shifts = [0, *accumulate(len(text) - (end - start) for start, end, text in applied)]

        def move(offset: int) -> int:
            done = bisect_right(ends, offset)
            inside = done < len(applied) and applied[done].start < offset
            return (applied[done].start if inside else offset) + shifts[done]

        def moved(parts: tuple[Part, ...]) -> tuple[Part, ...]:
            shifted = (Part(label, move(start), move(end)) for label, start, end in parts)
            return tuple(part for part in shifted if part.start < part.end)

        text = "".join([*pieces, self.text[position:]])
        parts, headings, roles = map(moved, (self.parts, self.headings, self.roles))
        return replace(self, text=text, parts=parts, headings=headings, roles=roles)

    def with_headings(self, headings: Iterable[Part]) -> "LabelledText":
        """Unknown ones count only in the body: in a header or a ruling, most lines are short."""
        start = max((part.end for part in self.parts if part.label == HEADER), default=0)
        ends = [p.start for p in self.parts if p.label in (RULING, ANNEX) and self.is_sure(p)]
        body = range(start, min(ends, default=len(self.text)))
        kept = (h for h in headings if h.start < h.end and (h.label != UNKNOWN or h.start in body))
        return replace(self, headings=tuple(kept))

    def is_sure(self, part: Part) -> bool:
        return not any(p is not part and p.start <= part.start < p.end for p in self.parts)

    def without_headings(self) -> "LabelledText":
        return self.edited(Edit(start, end) for _, start, end in self.headings)

    def to_doc(self, nlp: Language, key: str = SECTIONS_KEY) -> Doc:
        doc = nlp.make_doc(self.text)
        doc.user_data["id"] = self.id
        doc.user_data[MODEL_WRITTEN] = self.model_written
        groups = {ROLES_KEY: self.roles, HEADINGS_KEY: self.headings, key: self.parts}
        for group, parts in groups.items():
            spans = (
                doc.char_span(start, end, label, alignment_mode="expand")
                for label, start, end in parts
            )
            doc.spans[group] = [span for span in spans if span]
        return doc

    @classmethod
    def from_doc(cls, doc: Doc, key: str = SECTIONS_KEY) -> "LabelledText":
        text = doc_text(doc)

        def parts(group: str) -> tuple[Part, ...]:
            # A Span stops short of its trailing space, which a heading must take with it.
            return tuple(
                Part(span.label_, span.start_char, span.end_char + len(span[-1].whitespace_))
                for span in doc.spans.get(group, ())
            )

        id, model_written = doc.user_data.get("id", ""), bool(doc.user_data.get(MODEL_WRITTEN))
        return cls(id, text, parts(key), parts(HEADINGS_KEY), model_written, parts(ROLES_KEY))


def roles_of(texts: Iterable[LabelledText]) -> list[str]:
    return sorted({part.label for text in texts for part in text.roles})


def with_gaps_marked(roles: Iterable[Part], length: int) -> tuple[Part, ...]:
    """The text between these roles has none, which is not to say that any would do."""
    marked, position = [], 0
    for role in sorted(roles, key=lambda role: role.start):
        marked += [Part(NO_ROLE, position, role.start), role]
        position = max(position, role.end)
    marked += [Part(NO_ROLE, position, length)] if marked else []
    return tuple(role for role in marked if role.start < role.end)
