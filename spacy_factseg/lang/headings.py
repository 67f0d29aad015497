"""Finds the headings of a decision."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly

from ..errors import FactsegError
from ..labels import UNKNOWN, Part
from . import fold, load_wording

KINDS = (
    "facts",
    "overview",
    "issues",
    "analysis",
    "decision",
    "ruling",
    "orders",
    "dissent",
    "annex",
    "other",
)

_LONGEST = 130
_LINE = re.compile(r"[^\r\n]+")
_BLANKS = re.compile(r"\s*")
_NUMBERING = re.compile(
    r"^\W*(?:(?:[IVX]+|\d+|[A-Ha-h])(?:\s*[-–—.)/°:]+\s*)|(?:[IVX]+|\d+)\s+(?=\w\w))+"
)
_NOT_LETTERS = re.compile(r"[^a-z]+")
# Where a heading can stop when its first paragraph or sub-heading shares its line.
_RUN_IN = re.compile(
    r"\s(?=\[\d+\])|\s(?=(?:A|1)[.)]\s)|:|(?<=[A-ZÉ]{2})[,.\s-]+(?=[A-ZÉÀ][a-zé'’])"
    r"|(?<=[a-zé])\s(?=[A-ZÉÀ][^\[.]{3,120}\[\d+\]\s)"
)
# Capitals after a sentence, where a converter or a paste lost the line breaks round a heading.
_MID_LINE = re.compile(r"(?<=[.;*] )[A-ZÉ][A-ZÉÈÊ'’, ]{4,60}(?![^\W\d]|['’])(?<!['’])[ .,:;]*")
_BEFORE_NUMBER = re.compile(r"\s\[\d+\]\s+[A-ZÀ-Ý«]")
_SENTENCE_END = re.compile(r"[.;,!»]\W*$")


def _squash(text: str) -> str:
    return _NOT_LETTERS.sub("", fold(text))


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(sorted({_squash(phrase) for phrase in phrases} - {""}, key=len, reverse=True))


def title_of(text: str, heading: Part) -> str:
    """A heading as a user would name it: without its number."""
    return " ".join(_NUMBERING.sub("", text[heading.start : heading.end]).split()).strip(" :")


def title_key(text: str, heading: Part) -> str:
    """The same for two spellings of one heading."""
    return _squash(title_of(text, heading))


def read_phrases(path: Path) -> dict[str, list[str]]:
    """Read a user's YAML file of heading phrases by kind."""
    try:
        phrases: Any = srsly.yaml_loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise FactsegError(f"Cannot read the headings in {path}: {error}") from error
    if not isinstance(phrases, dict) or not all(
        kind in KINDS and isinstance(listed, list) for kind, listed in phrases.items()
    ):
        raise FactsegError(f"{path} must give a list of phrases under any of: {', '.join(KINDS)}.")
    return {kind: [str(phrase) for phrase in listed] for kind, listed in phrases.items()}


class HeadingFinder:
    """Knows the phrases of `lang/fr/headings.yml`, and `phrases`, which take precedence."""

    def __init__(self, phrases: Mapping[str, Sequence[str]] | None = None) -> None:
        wording = load_wording("fr", "headings")
        self._kinds = {
            _squash(_NUMBERING.sub("", phrase)): kind
            for source in (wording, phrases or {})
            for kind in KINDS
            for phrase in source.get(kind, ())
        }
        self._heading = re.compile(
            f"(?:{_any_of(wording['articles'])})??({_any_of(self._kinds)})"
            f"(?:{_any_of(wording['qualifiers'].split())}){{0,14}}"
        )
        self._ruling, self._dissent = (
            re.compile(_any_of(phrase for phrase, kind in self._kinds.items() if kind == wanted))
            for wanted in ("ruling", "dissent")
        )

    def __call__(self, text: str) -> Iterator[Part]:
        """Each heading, labelled with its kind. It spans the whitespace that follows it too."""
        for line in _LINE.finditer(text):
            for kind, start, end in self._in_line(text, *line.span()):
                if start < end and (blanks := _BLANKS.match(text, end)):
                    end = blanks.end()
                # A short line that runs on in lower case is wrapped text.
                if kind != UNKNOWN or not text[end : end + 1].islower():
                    yield Part(kind, start, end)

    def _in_line(self, text: str, start: int, end: int) -> list[Part]:
        opening = self._read_line(text[start:end])
        found = [Part(opening[0], start, start + opening[1])] if opening else []
        searched = found[0].end if found and found[0].label != UNKNOWN else start
        within = [
            Part(kind, *capitals.span())
            for capitals in _MID_LINE.finditer(text, searched, end)
            if (kind := self._kind_of_unnumbered(capitals[0]))
            and not text[capitals.end() : capitals.end() + 1].islower()
        ]
        return [h for h in found if not within or h.end <= within[0].start] + within

    def kind_of(self, title: str) -> str | None:
        """The kind of a heading that stands alone, if it is one that we know."""
        return self._kind_of_unnumbered(_NUMBERING.sub("", title))

    def _kind_of_unnumbered(self, title: str) -> str | None:
        if known := self._heading.fullmatch(squashed := _squash(title)):
            return self._kinds[known[1]]
        return "dissent" if self._dissent.match(squashed) else None

    def _read_line(self, line: str) -> tuple[str, int] | None:
        """The kind and length of the heading that opens `line`."""
        head = line[: 2 * _LONGEST]
        title = _NUMBERING.sub("", head)
        first_letter = next(filter(str.isalpha, title), "")
        if not first_letter.isupper():
            return None
        if self._ruling.match(_squash(title[:60])):
            return "ruling", len(line) if len(_squash(head)) < 25 else 0
        numbering = len(head) - len(title)
        stops = [match.end() for match in _RUN_IN.finditer(head, numbering)]
        for stop in (len(line), *reversed(stops)):
            if stop <= _LONGEST and (kind := self._kind_of_unnumbered(line[numbering:stop])):
                return kind, stop
        number = _BEFORE_NUMBER.search(head)
        stop = number.start() if number else len(line)
        if stop <= _LONGEST and "[" not in line[:3] and not _SENTENCE_END.search(line[:stop]):
            return UNKNOWN, stop
        return None
