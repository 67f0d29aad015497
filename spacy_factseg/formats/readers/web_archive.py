"""MHTML: a web page saved in one file, with its frames."""

from dataclasses import replace

from ...errors import FactsegError
from ..decision import Decision
from ..documents import File
from . import web_page
from .mail import content_of, parse_message


def read_into(decision: Decision, file: File) -> None:
    parts = [p for p in parse_message(file.data).walk() if p.get_content_type() == "text/html"]
    if not parts:
        raise FactsegError("broken file (it holds no web page)")
    frames = {}
    for part in parts[1:]:
        identifier = part.get("Content-ID", "").strip("<>")
        frames[f"cid:{identifier}"] = frames[_name(part.get("Content-Location", ""))] = part

    def frame(address: str) -> bytes | None:
        part = frames.get(_name(address))
        return None if part is None else content_of(part)

    web_page.read_into(decision, replace(file, data=content_of(parts[0]), frame=frame))


def _name(address: str) -> str:
    """A page gives a frame's address from its own folder, and the archive gives it whole."""
    return address.rpartition("/")[2]
