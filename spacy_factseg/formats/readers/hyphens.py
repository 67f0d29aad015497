"""Tell a word that a line end has cut ("habita-tion") from a compound ("sous-location").

A PDF draws the same hyphen for both, so only the words can tell.
"""

import re
from functools import cache, cached_property

_WORD = r"[^\W\d_]+"
_LAST_WORD = re.compile(f"({_WORD})-$")
_FIRST_WORD = re.compile(_WORD)
_MAX_SEARCHES = 200


class Hyphens:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._searches = 0

    def cuts_a_word(self, above: str, below: str) -> bool:
        head, tail = _LAST_WORD.search(above[-40:]), _FIRST_WORD.match(below[:40])
        if not head or not tail or (tail[0][0].isupper() and not head[1].isupper()):
            return False
        first, second = head[1].lower(), tail[0].lower()
        if min(len(first), len(second)) < 2 or self._is_written(f"{first}-{second}"):
            return False
        if self._is_written(first + second) or _is_known(first + second):
            return True
        # The dictionary lacks some legal words. Their halves, unlike a compound's, are no words.
        has_word = _is_known(second) or (len(first) > 3 and _is_known(first))
        return head[1].islower() and not has_word and not self._is_written(second)

    def _is_written(self, word: str) -> bool:
        """A search is quickest for a few words, and an index for many."""
        self._searches += 1
        if self._searches > _MAX_SEARCHES:
            return word in self._words
        at = -1
        while (at := self._text.find(word, at + 1)) >= 0:
            end = at + len(word)
            if not (self._text[at - 1 : at].isalpha() or self._text[end : end + 1].isalpha()):
                return True
        return False

    @cached_property
    def _text(self) -> str:
        """Without the ends of cut words, which would pass for whole ones."""
        return re.sub(rf"-\n{_WORD}", " ", "\n".join(self._lines)).lower()

    @cached_property
    def _words(self) -> set[str]:
        """Its words, and each pair of them that a hyphen joins."""
        pairs = re.findall(rf"(?<![^\W\d_])(?=({_WORD}-{_WORD}))", self._text)
        return {*_FIRST_WORD.findall(self._text), *pairs}


def _is_known(word: str) -> bool:
    return word in _dictionary()


@cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="fr").word_frequency.keys())
