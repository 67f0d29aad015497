"""Tell a file's kind from its name or from its first bytes."""

import re

from ..errors import FactsegError
from .charsets import decode_head

DOCUMENTS = frozenset({"text", "pdf", "docx", "rtf", "html", "xml", "doc", "unsupported"})
COMPRESSIONS = frozenset({"gzip", "lzma", "bz2"})  # named as their modules are

_BY_SUFFIX = {
    suffix: kind
    for kind, suffixes in {
        "text": "txt text",
        "pdf": "pdf",
        "docx": "docx",
        "doc": "doc",  # courts' .doc downloads are often RTF or HTML
        "rtf": "rtf",
        "html": "html htm xhtml",
        "xml": "xml",
        "json": "json",
        "jsonl": "jsonl ndjson",
        "csv": "csv tsv",
        "parquet": "parquet",
        "zip": "zip",
        "tar": "tar",
        "gzip": "gz tgz",
        "lzma": "xz txz",
        "bz2": "bz2 tbz2",
        # These are likely to hold decisions, so skipping them would lose some in silence.
        "unsupported": "docm odt wpd pages mht mhtml webarchive 7z rar zst",
    }.items()
    for suffix in suffixes.split()
}
_SIGNATURES = {
    b"%PDF-": "pdf",
    b"{\\rtf": "rtf",
    b"\xd0\xcf\x11\xe0": "doc",
    b"PAR1": "parquet",
    b"\x1f\x8b": "gzip",
    b"\xfd7zXZ": "lzma",
    b"BZh91AY": "bz2",
}
_ABOUT_THE_FOLDER = re.compile(
    r"(read[-_ ]?me|lisez[-_ ]?moi)\b.*|(licen[cs]e|copying|changelog|requirements|robots)(\..*)?",
    re.IGNORECASE,
)


def split_name(name: str) -> tuple[str, str | None]:
    """A file name without its extension, and its kind. Unknown extensions stay in the name."""
    stem, dot, suffix = name.rpartition(".")
    kind = _BY_SUFFIX.get(suffix.lower()) if dot else None
    if kind is None:
        return name, None
    return (f"{stem}.tar" if kind in COMPRESSIONS and suffix[0] in "tT" else stem), kind


def is_clutter(name: str) -> bool:
    """Hidden files, macOS resource forks and Word's lock files."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def is_unrelated(name: str) -> bool:
    stem, kind = split_name(name)
    if kind in COMPRESSIONS:
        return is_unrelated(stem)
    return kind is None or is_clutter(name) or bool(_ABOUT_THE_FOLDER.fullmatch(name))


def kind_by_signature(head: bytes) -> str | None:
    if head.startswith(b"PK\x03\x04"):
        return "docx" if re.search(rb"\[Content_Types\]\.xml|word/document", head) else "zip"
    if head[257:262] == b"ustar":
        return "tar"
    return next((kind for mark, kind in _SIGNATURES.items() if head.startswith(mark)), None)


def kind_of_text(text: str) -> str:
    start = text[:2000].lstrip().lower()
    if re.match(r"<[?!a-z]", start):
        if re.search(r"<(!doctype html|html|body)\b", start):
            return "html"
        if start.startswith(("<?xml", "<texte_juri")):
            return "xml"
        if re.match(r"<(p|div|h\d|main|article|meta|head)\b", start):
            return "html"
    return "json" if re.match(r'(\[\s*)?\{\s*"', start) else "text"


def kind_by_content(head: bytes, text_field: str) -> str:
    """For standard input, and for a file that the user named whose extension says nothing."""
    if kind := kind_by_signature(head):
        return kind
    try:
        text = decode_head(head)[0]
    except FactsegError as error:
        raise FactsegError(f"not a format that factseg reads ({error})") from error
    kind = kind_of_text(text)
    cells = re.split(r"[,;\t|]", re.split(r"[\r\n]", text, maxsplit=1)[0].casefold())
    is_header = text_field.casefold() in (cell.strip(' "') for cell in cells)
    return "csv" if kind == "text" and is_header else kind
