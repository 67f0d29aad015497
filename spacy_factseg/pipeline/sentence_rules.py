"""Where the sentences of a legal text begin: rules over arrays of token flags."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..lang import fold
from ..models.tokens import Ints, TokenBatch

Mask = NDArray[np.bool_]

(
    SPACE,
    NEWLINE,
    BLANK_LINE,
    STOP,  # ends in . ! ? or an ellipsis
    PERIOD,  # a period on its own
    SEMICOLON,
    COLON,
    COMMA,
    CLOSER,  # a closing quote or bracket
    TRAILER,  # punctuation that no sentence starts with
    LEFT_BRACKET,
    RIGHT_BRACKET,
    UPPER,
    LOWER,
    NUMBER,
    ENUMERATOR,  # could number a paragraph: 12, 3.1, IV, b
    ABBREVIATION,
    FINAL_ABBREVIATION,
    OPENER,
    LINK,
    BULLET,
    RECITAL,
    CAPITALS,
    HEADING,  # in capitals, and the first word of a usual heading
    ENGLISH,
) = (1 << bit for bit in range(25))

_PUNCTUATION = {
    ".": PERIOD | TRAILER,
    ";": SEMICOLON | TRAILER,
    ":": COLON | TRAILER,
    ",": COMMA | TRAILER,
    "[": LEFT_BRACKET,
    "]": RIGHT_BRACKET | CLOSER | TRAILER,
    '"': CLOSER,
    **dict.fromkeys("»”)", CLOSER | TRAILER),
    **dict.fromkeys("!?€$%", TRAILER),
    **dict.fromkeys("-–—•*", BULLET),
}
_LINE_BREAK = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_ENUMERATOR = re.compile(r"(?:\d{1,3}(?:\.\d{1,2})*|[IVX]{1,5}|[A-La-l])\.?")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]\.?|[a-z]\.?|.*\.\.")
_WRAP_COLUMNS = range(30, 135)
_WRAPPED_SHARE = 0.15
_HEADING_WORDS = 12
# Rules look this many words around a gap.
_MARGIN = 16


class TokenFlags:
    """Describes one token by the flags above, given the lists in `lang/*/sentences.yml`."""

    def __init__(self, wording: Mapping[str, Sequence[str]]) -> None:
        self._listed: dict[str, int] = {}
        for name, flag in (
            ("abbreviations", ABBREVIATION),
            ("final_abbreviations", FINAL_ABBREVIATION),
            ("openers", OPENER),
            ("links", LINK),
            ("recitals", RECITAL),
            ("headings", HEADING),
            ("english", ENGLISH),
        ):
            for word in wording.get(name, ()):
                key = fold(word).rstrip(".")
                self._listed[key] = self._listed.get(key, 0) | flag

    def __call__(self, text: str) -> tuple[int, int]:
        """The flags, and the length."""
        if text.isspace():
            breaks = len(_LINE_BREAK.findall(text))
            return SPACE | NEWLINE * (breaks > 0) | BLANK_LINE * (breaks > 1), len(text)
        folded, first = fold(text), text[0]
        flags = _PUNCTUATION.get(text, 0) | self._listed.get(folded.rstrip("."), 0)
        flags |= (
            UPPER if first.isupper() else LOWER if first.islower() else NUMBER * first.isdigit()
        )
        flags = flags | CAPITALS if text.isupper() else flags & ~HEADING
        if len(text) > 3 and text.isalpha():
            return flags, len(text)
        if folded.endswith((".", "!", "?")):
            flags |= STOP
        if len(text) < 20 and _INITIALS.fullmatch(folded):
            flags |= FINAL_ABBREVIATION
        if _ENUMERATOR.fullmatch(text):
            flags |= ENUMERATOR
        return flags, len(text)


def find_sentence_starts(
    batch: TokenBatch, flags: NDArray[np.int32], idx: Ints, length: Ints
) -> Ints:
    """The tokens that open a sentence, other than the first of each Doc."""
    words = _Words(batch, flags, idx, length)
    gaps = words.candidate_gaps()
    end = words.last_before_closers(gaps)
    hard_break = words.hard_line_breaks(gaps, end)

    # Tokenizers differ on whether an abbreviation keeps its period.
    stem = end - (words.has(end, PERIOD) & ~words.spaced(end))
    dotted = words.has(end, STOP) & (end == gaps - 1)
    abbreviated = dotted & words.has(stem, ABBREVIATION)
    maybe_final = dotted & words.has(stem, FINAL_ABBREVIATION)
    opener = words.has(gaps, OPENER) & words.has(gaps, UPPER)
    split_number = words.has(stem, NUMBER) & words.has(gaps, NUMBER) & ~words.has(gaps + 1, PERIOD)
    after_stop = (
        words.has(end, STOP)
        & ~words.has(gaps, LOWER)
        & ~(abbreviated | (maybe_final & ~opener) | split_number)
    )
    after_semicolon = words.has(end, SEMICOLON) & words.has(gaps, UPPER | LINK | BULLET)
    numbered = words.is_bracketed_number(gaps) & words.has(gaps + 3, UPPER) & words.spaced(gaps + 3)
    recital = words.has(gaps, RECITAL) & words.has(gaps, UPPER) & words.has(gaps - 1, COMMA)
    opens = after_stop | after_semicolon | recital | numbered | hard_break
    opens &= ~words.has(gaps, TRAILER)

    # A paragraph's number belongs to the sentence that follows it.
    headings = words.round_headings()
    is_start = words.opens_doc.copy()
    is_start[gaps[opens]] = is_start[headings] = True
    bare_number = dotted & words.has(stem, ENUMERATOR) & is_start[stem]
    bare_number |= words.is_bracketed_number(gaps - 3) & is_start[gaps - 3]
    opens = (opens | words.has(gaps, BLANK_LINE)) & ~bare_number
    return words.tokens[np.append(gaps[opens], headings) - _MARGIN]


class _Words:
    """The tokens that are not whitespace. Each carries the line breaks that precede it."""

    def __init__(
        self, batch: TokenBatch, flags: NDArray[np.int32], idx: Ints, length: Ints
    ) -> None:
        self._batch, self._idx, self._length = batch, idx, length
        is_space = (flags & SPACE).astype(bool)
        self.tokens = np.flatnonzero(~is_space)
        self._flags = np.zeros(len(self.tokens) + 2 * _MARGIN, dtype=flags.dtype)
        self._flags[_MARGIN:-_MARGIN] = flags[self.tokens]
        spaces = np.flatnonzero(is_space)
        following = spaces - np.arange(len(spaces)) + _MARGIN
        np.bitwise_or.at(self._flags, following, flags[spaces] & (NEWLINE | BLANK_LINE))
        self.opens_doc = np.zeros(len(self._flags), dtype=bool)
        firsts = np.searchsorted(self.tokens, batch.doc_bounds) + _MARGIN
        self.opens_doc[firsts] = True
        self._first_of_doc = firsts

    def has(self, words: Ints, flags: int) -> Mask:
        return (self._flags[words] & flags).astype(bool)

    def _token(self, words: Ints) -> Ints:
        return self.tokens.take(words - _MARGIN, mode="clip")

    def _start(self, words: Ints) -> Ints:
        return self._idx[self._token(words)]

    def _end(self, words: Ints) -> Ints:
        tokens = self._token(words)
        return self._idx[tokens] + self._length[tokens]

    def spaced(self, words: Ints) -> Mask:
        return self._start(words) != self._end(words - 1)

    def is_bracketed_number(self, words: Ints) -> Mask:
        return (
            self.has(words, LEFT_BRACKET)
            & self.has(words + 1, NUMBER)
            & self.has(words + 1, ENUMERATOR)
            & self.has(words + 2, RIGHT_BRACKET)
            & ~(self.opens_doc[words + 1] | self.opens_doc[words + 2] | self.opens_doc[words + 3])
        )

    def candidate_gaps(self) -> Ints:
        """The words before which some rule could cut."""
        before = self._flags[:-1] & (STOP | SEMICOLON | CLOSER)
        gaps = np.flatnonzero(before | (self._flags[1:] & (NEWLINE | LEFT_BRACKET | RECITAL))) + 1
        gaps = gaps[~self.opens_doc[gaps]]
        return gaps[self.spaced(gaps)]

    def round_headings(self) -> Ints:
        """Where a heading in capitals starts and stops, even if it has no line of its own."""
        first = np.flatnonzero(self._flags & HEADING)
        first = first[~self.has(first - 1, CAPITALS) | self.opens_doc[first]]
        after = first + 1
        for _ in range(_HEADING_WORDS):
            initial = self.has(after, STOP | ENUMERATOR) & ~self.has(after, TRAILER)
            goes_on = self.has(after, CAPITALS | TRAILER) & ~initial
            goes_on &= ~self.has(after, NEWLINE) & ~self.opens_doc[after]
            if not goes_on.any():
                break
            after += goes_on
        # Capitals that run on into lower case are no heading.
        stands = self.has(after, UPPER | NUMBER | BULLET | LEFT_BRACKET | NEWLINE)
        stands &= self.spaced(after) & ~self.opens_doc[after] & ~self.has(after, TRAILER)
        first, after = first[stands], after[stands]
        numbered = self.has(first - 1, BULLET | TRAILER) & self.has(first - 2, ENUMERATOR)
        numbered &= ~self.opens_doc[first - 1]
        return np.append(first[self.spaced(first) & ~numbered & ~self.opens_doc[first]], after)

    def last_before_closers(self, gaps: Ints) -> Ints:
        """The word before each gap, skipping a footnote call and closing quotes."""
        end = gaps - 1
        call = self.is_bracketed_number(end - 2) & ~self.spaced(end - 2) & ~self.opens_doc[end - 2]
        end = end - 3 * call
        for _ in range(2):
            end = end - (self.has(end, CLOSER) & ~self.opens_doc[end])
        return end

    def hard_line_breaks(self, gaps: Ints, end: Ints) -> Mask:
        """Line breaks that the author made, as opposed to those of wrapped text."""
        hard = self.has(gaps, NEWLINE)
        breaks, end = gaps[hard], end[hard]
        doc = self._batch.doc_index(self._token(breaks))
        line_start = np.maximum(np.append(0, breaks[:-1]), self._first_of_doc[doc])
        columns = self._end(breaks - 1) - self._start(line_start)
        runs_on = self.has(breaks, LOWER) & ~self.has(end, STOP | SEMICOLON | COLON)

        # In a wrapped Doc, the lines that run on tell how wide a full line is.
        wrapped = runs_on & (columns >= _WRAP_COLUMNS.start) & (columns < _WRAP_COLUMNS.stop)
        wrapped_columns = np.bincount(doc, columns * wrapped)[doc]
        width = wrapped_columns / np.maximum(np.bincount(doc, wrapped)[doc], 1)
        is_wrapped_doc = wrapped_columns > _WRAPPED_SHARE * np.bincount(doc, columns)[doc]
        with_next_word = columns + self._end(breaks) - self._start(breaks)
        full = is_wrapped_doc & (with_next_word > 0.9 * width) & (columns < _WRAP_COLUMNS.stop)
        list_item = self.has(breaks, BULLET | ENUMERATOR) & self.has(end, SEMICOLON | COLON)
        hard[hard] = list_item | ~(runs_on | full)
        return hard
