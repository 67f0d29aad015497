"""Rich Text Format: the body as Word shows it, with tracked changes accepted.

The RTF libraries keep hidden and deleted text, and ignore the Mac and DOS character sets.
"""

import codecs
import re
from typing import NamedTuple

from ...errors import FactsegError
from ..charsets import decode
from ..decision import Decision
from ..documents import File
from ..limits import check_characters

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<text>[^\\{}]+)"
    rb"|(?P<codes>(?:\\'[0-9a-fA-F]{2})++)|\\(?P<symbol>.)|(?P<brace>[{}])",
    re.DOTALL,
)
# Groups whose text is not the body's. Newer ones are marked by \*.
_ELSEWHERE = frozenset(
    b"colortbl stylesheet info pict objdata fldinst listtable listoverridetable revtbl filetbl"
    b" header headerl headerr headerf footer footerl footerr footerf footnote annotation ftnsep"
    b" ftnsepc ftncn aftnsep aftnsepc aftncn xe tc tcn pn pnseclvl sp shprslt nonesttables".split()
)
_TEXT_BOXES = (b"shpinst", b"do")  # marked by \*, and yet shown
_CHARACTERS = {
    **dict.fromkeys(b"par line cell nestcell row column".split() + [b"\n", b"\r"], "\n"),
    **dict.fromkeys([b"sect", b"page"], "\n\n"),
    **dict(
        zip(b"tab emdash endash bullet emspace enspace qmspace".split(), "\t—–•   ", strict=True)
    ),
    **dict(zip(b"lquote rquote ldblquote rdblquote ~ _".split(), "‘’“”\xa0‑", strict=True)),
    **{symbol.encode(): symbol for symbol in "\\{}"},
}
_DOCUMENT_CHARSETS = {b"mac": "mac_roman", b"pc": "cp437", b"pca": "cp850"}
_FONT_CHARSETS = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254}
_FONT_CHARSETS |= {163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_FONT_CHARSETS |= {0: 1252, 254: 437, 255: 850}


class _Group(NamedTuple):
    place: str = "body"  # or "number", "fonts", "elsewhere"
    hidden: bool = False
    deleted: bool = False
    font: int | None = None
    fallback: int = 1  # how many characters stand in for each \u, for old readers


def read_into(decision: Decision, file: File) -> None:
    data = file.data if file.data.startswith(b"{") else decode(file.data).lstrip().encode()
    if not data.startswith(b"{\\rtf"):
        raise FactsegError("broken file (it does not begin as RTF does)")
    text = _Reader().read(data)
    # RTF writes a character beyond U+FFFF as two halves.
    decision.text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


class _Reader:
    def __init__(self) -> None:
        self._group = _Group()
        self._parts: list[str] = []
        self._length = self._to_skip = 0
        self._number = ""  # held back until its paragraph turns out to have text
        self._encoding = "cp1252"
        self._default_font: int | None = None
        self._font_encodings: dict[int | None, str] = {}

    def read(self, data: bytes) -> str:
        outer: list[_Group] = []
        position, optional = 0, False
        while token := _TOKEN.match(data, position):
            position = token.end()
            word, number, text, codes, symbol, brace = token.groups()
            if word == b"bin":
                position += max(0, int(number or 0))
            elif word:
                if word in _ELSEWHERE or (optional and word not in _TEXT_BOXES):
                    self._group = self._group._replace(place="elsewhere")
                elif self._group.place != "elsewhere":
                    self._obey(word, None if number is None else int(number))
                optional = False
            elif brace == b"{":
                outer.append(self._group)
                self._to_skip = 0
            elif brace:
                self._group = outer.pop() if outer else _Group()
                self._to_skip = 0
                # Some programs close the document too early, and go on writing.
                if not outer and not re.compile(rb"\\par\b").search(
                    data, position, position + 9999
                ):
                    return "".join(self._parts)
            elif symbol == b"*":
                optional = True
            elif symbol:
                self._add(_CHARACTERS.get(symbol, ""))
            elif self._group.place in ("body", "number"):
                if codes:
                    self._add_bytes(bytes.fromhex(codes.replace(b"\\'", b"").decode()), raw=False)
                else:
                    self._add_bytes(text.translate(None, b"\r\n\0"), raw=True)
        if outer:
            raise FactsegError("broken file (it is cut short)")
        return "".join(self._parts)

    def _obey(self, word: bytes, number: int | None) -> None:
        group = self._group
        if word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word == b"u" and number is not None:
            self._add(chr(number if 0 <= number < 0x110000 else number % 0x10000))
            self._to_skip = group.fallback
        elif word == b"f":
            self._group = group._replace(font=number)
        elif word == b"plain":
            self._group = _Group(group.place, fallback=group.fallback)
        elif word == b"v":
            self._group = group._replace(hidden=number != 0)
        elif word == b"deleted":
            self._group = group._replace(deleted=number != 0)
        elif word == b"uc":
            self._group = group._replace(fallback=max(0, number or 0))
        elif word in (b"listtext", b"pntext"):
            self._group, self._number = group._replace(place="number"), ""
        elif word == b"fonttbl":
            self._group = group._replace(place="fonts")
        elif word == b"fcharset" and number in _FONT_CHARSETS:
            self._font_encodings[group.font] = _codec(_FONT_CHARSETS[number])
        elif word == b"deff":
            self._default_font = number
        elif word == b"ansicpg" and number:
            self._encoding = _codec(number)
        elif word in _DOCUMENT_CHARSETS:
            self._encoding = _DOCUMENT_CHARSETS[word]

    def _add_bytes(self, data: bytes, *, raw: bool) -> None:
        if self._to_skip:
            data, self._to_skip = data[self._to_skip :], max(0, self._to_skip - len(data))
        if raw:  # scripts write UTF-8 as it is, whatever they declare
            try:
                return self._add(data.decode())
            except UnicodeDecodeError:
                pass
        font = self._default_font if self._group.font is None else self._group.font
        self._add(data.decode(self._font_encodings.get(font, self._encoding), "replace"))

    def _add(self, text: str) -> None:
        group = self._group
        if group.place == "number":
            self._number += text
        elif text and group.place == "body" and not (group.hidden or group.deleted):
            if self._number and text != "\n":
                is_bullet = not any(map(str.isalnum, self._number))
                self._parts.append("-\t" if is_bullet else self._number.lstrip())
            self._parts.append(text)
            self._number = ""
            self._length += len(text.strip("\n"))
            check_characters(self._length)


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup("mac_roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError as error:
        raise FactsegError(f"in an unknown encoding ({code_page}): save it as DOCX") from error
