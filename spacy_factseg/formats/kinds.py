"""Tell a file's kind from its name."""

import re
from urllib.parse import unquote

# Kinds with one decision a file.
DOCUMENTS = frozenset(
    {"text", "markdown", "pdf", "image", "docx", "odt", "doc", "rtf", "html", "mhtml", "xml"}
    | {"outlook", "unsupported"}
)
COMPRESSIONS = frozenset({"gzip", "lzma", "bz2"})  # named as their modules are

_BY_SUFFIX = {
    suffix: kind
    for kind, suffixes in {
        "text": "txt text",
        "markdown": "md markdown",
        "pdf": "pdf",
        "image": "tif tiff png jpg jpeg jp2 webp bmp gif",
        "docx": "docx docm dotx",
        "odt": "odt ott fodt",
        "doc": "doc",  # courts' .doc downloads are often RTF or HTML
        "rtf": "rtf",
        "html": "html htm xhtml",
        "mhtml": "mht mhtml",
        "xml": "xml",
        "json": "json",
        "jsonl": "jsonl ndjson",
        "csv": "csv tsv",
        "parquet": "parquet",
        "workbook": "xlsx xlsm xlsb xls ods",
        "mail": "eml",
        "mbox": "mbox",
        "outlook": "msg",
        "zip": "zip",
        "tar": "tar",
        "gzip": "gz tgz",
        "lzma": "xz txz",
        "bz2": "bz2 tbz2",
        # These may hold decisions that cannot be seen in their bytes, so they are never skipped.
        "unsupported": "wpd wps sxw pages numbers epub djvu xps oxps heic avif webarchive warc pst"
        " ost p7m gpg pgp 7z rar zst lz4 br z cab arrow feather avro orc sqlite mdb accdb",
    }.items()
    for suffix in suffixes.split()
}
# Any other file is judged by its content.
_NO_DECISION = re.compile(
    r"(read[-_ ]?me|lisez[-_ ]?moi)\b.*|thumbs\.db|makefile|dockerfile|.*~"
    r"|(licen[cs]e|copying|changelog|requirements|robots)(\.(txt|md|rst|html))?"
    r"|.*\.(py|pyc|ipynb|r|js|css|map|sh|bat|ps1|exe|dll|so|whl|dtd|xsd|xslt?|cfg|ini|toml|ya?ml"
    r"|lock|log|lnk|url|md5|sha\d*|p7s|ics|vcf|ico|svg|woff2?|ttf|otf|eot|mp[34]|wav|mov"
    r"|bak|tmp|swp|partial|spacy|npy|pt|safetensors)",
    re.IGNORECASE,
)
_PAGE_ASSETS = re.compile(r"(.+)(?:_files|_fichiers|_archivos|_bestanden|-Dateien)")
PAGE_SUFFIXES = (".html", ".htm")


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
    return is_clutter(name) or bool(_NO_DECISION.fullmatch(name))


def pages_served_by(folder: str) -> list[str]:
    """Browsers save a page's frames and images in a folder named after it."""
    match = _PAGE_ASSETS.fullmatch(folder)
    return [match[1] + suffix for suffix in PAGE_SUFFIXES] if match else []


def saved_frame(address: str) -> str | None:
    """The path of a frame in such a folder. A page may lead to no other file."""
    folder, _, name = unquote(address).removeprefix("./").partition("/")
    is_plain = not re.search(r"[\\:]", folder + name) and "/" not in name and name.strip(".")
    return f"{folder}/{name}" if is_plain and _PAGE_ASSETS.fullmatch(folder) else None
