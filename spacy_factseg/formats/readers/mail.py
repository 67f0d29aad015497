"""E-mail: a message is an archive of its body and its attachments."""

import codecs
import email
import email.errors
import email.policy
import io
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any

from ...errors import FactsegError
from ..archives import Member
from ..limits import check_bytes
from ..streams import read_whole

_BODIES = {"text/html": "body.html", "text/plain": "body.txt"}
_CUT_SHORT = (
    email.errors.CloseBoundaryNotFoundDefect,
    email.errors.StartBoundaryNotFoundDefect,
    email.errors.InvalidBase64LengthDefect,
    email.errors.InvalidBase64PaddingDefect,
)
# Programs mix these up, and `charsets.decode` tells them apart.
_DETECTED = ("ascii", "utf-8", "iso8859-1", "cp1252")
_TRANSFER = "Content-Transfer-Encoding"
_FROM_LINE = re.compile(rb"From \S+ +\w{3} \w{3} +\d")


def parse_message(data: bytes) -> Any:
    message = email.message_from_bytes(data, policy=email.policy.default)
    if not message.keys():
        raise FactsegError("broken file (it has no MIME headers)")
    _check_whole(message)
    return message


def content_of(part: Any) -> bytes:
    """A part's bytes. Text in a rare encoding is turned into UTF-8."""
    # Under a transfer encoding that it does not know, `email` gives the bytes undecoded.
    if transfer := str(part.get(_TRANSFER, "")).strip().lower():
        if transfer not in ("base64", "quoted-printable", "7bit", "8bit", "binary"):
            raise FactsegError(f"broken file (unknown transfer encoding {transfer[:30]!r})")
        part.replace_header(_TRANSFER, transfer)
    data = part.get_payload(decode=True) or b""
    _check_whole(part)
    with suppress(LookupError):
        encoding = codecs.lookup(part.get_content_charset("ascii")).name
        if part.get_content_maintype() == "text" and encoding not in _DETECTED:
            return data.decode(encoding).encode()
    return data


def _check_whole(part: Any) -> None:
    if any(isinstance(defect, _CUT_SHORT) for defect in part.defects):
        raise FactsegError("broken file (it is cut short)")


def parts_of_message(stream: IO[bytes]) -> Iterator[Member]:
    bodies: dict[str, list[bytes]] = {}
    attachments = []
    for number, part in enumerate(_leaves(parse_message(read_whole(stream))), 1):
        kind, name = part.get_content_type(), part.get_filename()
        if kind == "message/rfc822":
            stem = (name or str(number)).removesuffix(".eml")
            attachments.append(_member(f"{stem}.eml", part.get_payload(0).as_bytes()))
        elif kind in _BODIES and not name and not part.is_attachment():
            # Apple Mail cuts a body in two around each attachment.
            bodies.setdefault(_BODIES[kind], []).append(content_of(part))
        else:
            name = name or f"{number}{mimetypes.guess_extension(kind) or ''}"
            attachments.append(_member(name, content_of(part)))
    for name, pieces in bodies.items():
        yield from _body(name, b"\n".join(pieces))
    yield from attachments


def _leaves(part: Any) -> Iterator[Any]:
    if part.get_content_maintype() != "multipart":
        yield part
        return
    _check_whole(part)
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":  # HTML has paragraphs; plain text is wrapped
        readable = [child for child in children if child.get_body(("html", "plain")) is not None]
        children = readable[-1:] or children
    for child in children:
        yield from _leaves(child)


def messages_of_mailbox(stream: IO[bytes]) -> Iterator[Member]:
    """The standard library's `mailbox` needs a path, which a member of an archive has not."""
    message, number = bytearray(), 1
    while line := stream.readline(1 << 20):
        if not _FROM_LINE.match(line):
            message += line[1:] if line.startswith(b">From ") else line
            check_bytes(len(message))
        elif message:
            yield _member(f"{number}.eml", bytes(message))
            message, number = bytearray(), number + 1
    yield _member(f"{number}.eml", bytes(message))


def _member(name: str, data: bytes) -> Member:
    return Member(name, partial(io.BytesIO, data))


def _body(name: str, data: bytes) -> Iterator[Member]:
    """A message that only carries attachments has a blank body, which is no failure."""
    from ..charsets import decode
    from .field_markup import render_fragment

    with suppress(FactsegError):  # its reader will name the fault
        if not (render_fragment(decode(data)) if name.endswith(".html") else data).strip():
            return
    yield _member(name, data)._replace(is_body=True)
