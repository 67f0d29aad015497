"""Tell a file's kind from its content."""

import re
import zipfile
from itertools import islice
from typing import IO

from ..errors import FactsegError
from .charsets import decode_head
from .decision import Unrelated
from .readers.csv_rows import is_table

ENCRYPTED = "encrypted: save a copy without its password"
CONTAINERS = ("zip", "ole")  # `kind_inside` tells what these really are

_SIGNATURES = {
    b"%PDF-": "pdf",
    b"{\\rtf": "rtf",
    b"PK\x03\x04": "zip",
    b"\xd0\xcf\x11\xe0": "ole",
    b"PAR1": "parquet",
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ": "lzma",
    **{b"BZh%d1AY" % level: "bz2" for level in range(1, 10)},
    **dict.fromkeys([b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"], "image"),
    **dict.fromkeys([b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd", b"\xffWPC"], "unsupported"),
    b"\x78\x9f\x3e\x22": "outlook",  # winmail.dat
}
_PACKAGE_TYPES = {b"opendocument.text": "odt", b"opendocument.spreadsheet": "workbook"}
_PACKAGE_FOLDERS = {"word": "docx", "xl": "workbook"}
_OLE_STREAMS = {
    "WordDocument": "doc",
    "Workbook": "workbook",
    "Book": "workbook",
    "__properties_version1.0": "outlook",
}
_MAIL_HEADERS = re.compile(r"(?:[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+)++")
_SEPARATED = re.compile(rb'[^\r\n]{0,200}?[\t;,|"]|\W{0,8}[{\[]\0?[\r\n]')
_FOUR_WORDS = re.compile(r"(?: [a-zà-ÿ'’]{1,20},?){4}")


def has_prose(text: str) -> bool:
    """Whether there are a few sentences: more than a title or a description."""
    return next(islice(_FOUR_WORDS.finditer(text), 4, None), None) is not None


def kind_by_signature(head: bytes) -> str | None:
    if head[257:262] == b"ustar":
        return "tar"
    return next((kind for mark, kind in _SIGNATURES.items() if head.startswith(mark)), None)


def kind_inside(container: str, file: IO[bytes]) -> str:
    """Office files are ZIP archives, or OLE containers if they are old or encrypted."""
    if container == "ole":
        import olefile

        with olefile.OleFileIO(file) as ole:
            if ole.exists("EncryptedPackage"):
                raise FactsegError(ENCRYPTED)
            return next((k for name, k in _OLE_STREAMS.items() if ole.exists(name)), "unsupported")
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        if "[Content_Types].xml" in names:
            kinds = (_PACKAGE_FOLDERS.get(name.partition("/")[0]) for name in names)
            return next(filter(None, kinds), "unsupported")
        if "mimetype" in names:
            with archive.open("mimetype") as member:
                stated = member.read(100)
            return next((k for mark, k in _PACKAGE_TYPES.items() if mark in stated), "unsupported")
    return "zip"


def kind_of_text(text: str) -> str:
    start = text[:2000].lstrip().lower()
    if re.match(r"<[?!a-z]", start):
        if re.search(r"<(!doctype html|html|body)\b", start):
            return "html"
        if re.search(r"<office:document\b", start):
            return "odt"
        if start.startswith(("<?xml", "<texte_juri", "<document>")):
            return "xml"
        if re.match(r"<(p|div|h\d|main|article|meta|head)\b", start):
            return "html"
    if kind := _kind_of_message(text):
        return kind
    return "json" if re.match(r'(\[\s*)?\{\s*"', start) else "text"


def _kind_of_message(text: str) -> str | None:
    in_mailbox = text.startswith("From ")
    headers = _MAIL_HEADERS.match(text, text.find("\n") + 1 if in_mailbox else 0)
    if not headers or not re.search(r"(?im)^(mime-version|message-id):", headers[0]):
        return None
    is_page = re.search(r"(?im)^content-type:\s*multipart/related", headers[0])
    return "mbox" if in_mailbox else "mhtml" if is_page and "\nTo:" not in headers[0] else "mail"


def kind_by_content(head: bytes, text_field: str, *, named: bool) -> str:
    """For standard input, and for a file whose extension says nothing."""
    if kind := kind_by_signature(head):
        return kind
    try:
        text = decode_head(head)[0]
    except FactsegError as error:
        failure = (
            FactsegError if has_prose(head.replace(b"\0", b"").decode("latin-1")) else Unrelated
        )
        raise failure(f"not a format that factseg reads ({error})") from error
    kind = kind_of_text(text)
    if kind == "text" and is_table(text, text_field, least_columns=1):
        return "csv"
    if kind == "text" and not named and not has_prose(text):
        raise Unrelated("not a decision: it has no prose")
    return kind


def may_be_table(head: bytes) -> bool:
    """A look at the first line, which spares most texts a second decoding."""
    return bool(_SEPARATED.match(head))


def kind_of_txt(head: bytes, text_field: str) -> str:
    """Excel gives its tab-separated exports the extension .txt, and scripts their JSON."""
    if not may_be_table(head):
        return "text"
    text = decode_head(head)[0]
    if kind_of_text(text) == "json":
        return "json"
    return "csv" if is_table(text, text_field, least_columns=2) else "text"
