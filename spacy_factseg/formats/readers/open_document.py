"""OpenDocument text, zipped or flat: the body as LibreOffice shows it."""

import io
import zipfile
from typing import Any

from lxml import etree

from ...errors import FactsegError
from ..decision import Decision
from ..documents import File
from ..limits import check_bytes
from ..sniffing import ENCRYPTED
from .converted import text_of
from .markup import parse_xml

_OFFICE, _STYLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "text")
)


def read_into(decision: Decision, file: File) -> None:
    content, styles = _parts(file.data)
    # anydoc would put comments and hidden text in the middle of their sentences.
    etree.strip_elements(content, f"{_OFFICE}annotation", with_tail=False)
    hidden = _hidden_styles([*styles.iter(f"{_STYLE}style"), *content.iter(f"{_STYLE}style")])
    for element in list(content.iter(*(_TEXT + name for name in ("span", "p", "h", "section")))):
        if element.get(f"{_TEXT}style-name") in hidden or element.get(f"{_TEXT}display") == "none":
            element.clear(keep_tail=True)
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name, root in (("styles", styles), ("content", content)):
            root.tag = f"{_OFFICE}document-{name}"
            archive.writestr(f"{name}.xml", etree.tostring(root))
    decision.text = text_of(package.getvalue(), "odt")


def _parts(data: bytes) -> tuple[Any, Any]:
    """The content and the styles, which a flat file keeps together."""
    if not data.startswith(b"PK"):
        return (root := parse_xml(data)), root
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        manifest = "META-INF/manifest.xml"
        if manifest in names and b"encryption-data" in archive.read(manifest):
            raise FactsegError(ENCRYPTED)
        content = parse_xml(archive.read("content.xml"))
        return content, parse_xml(archive.read("styles.xml")) if "styles.xml" in names else content


def _hidden_styles(styles: list[Any]) -> set[str]:
    by_name = {style.get(f"{_STYLE}name"): style for style in styles}

    def is_hidden(style: Any) -> bool:
        for _ in range(20):  # styles can be based on each other in a circle
            if style is None:
                break
            for properties in style.iterchildren(f"{_STYLE}text-properties"):
                if display := properties.get(f"{_TEXT}display"):
                    return display == "none"
            style = by_name.get(style.get(f"{_STYLE}parent-style-name", ""))
        return False

    return {name for name, style in by_name.items() if is_hidden(style)}
