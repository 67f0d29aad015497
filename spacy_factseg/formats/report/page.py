"""Assembles the page from its template, style, scripts and decisions."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from string import Template
from typing import Any, TextIO

from ...labels import ROLES, SECTIONS
from .description import describe

_STYLES = ("report", "text", "media")
_SCRIPTS = (
    *("elements", "ranges", "decision", "sections", "labels", "corrections", "reviews", "search"),
    *("french", "english", "wording", "names", "list", "strip", "matches", "sentences", "reader"),
    *("state", "transfer", "keys", "main"),
)
_PRELUDE = f'"use strict";\nconst [SECTIONS, ROLES] = {json.dumps([SECTIONS, ROLES])};'
# "<" could close the element, and UTF-8 cannot hold half a surrogate pair.
_UNSAFE = re.compile("[<\ud800-\udfff]")


def write_report(records: Iterable[Mapping[str, Any]], stream: TextIO) -> None:
    """Write records, one at a time. Each has `sentences`: [start, end, probability of facts]."""
    style = "\n".join(_read(f"{name}.css") for name in _STYLES)
    script = "\n".join([_PRELUDE, *(_read(f"{name}.js") for name in _SCRIPTS)])
    head, tail = _read("report.html").split("$decisions\n")
    stream.write(
        Template(head).substitute(
            style=style, style_hash=_csp_hash(style), script_hash=_csp_hash(script)
        )
    )
    for record in records:
        data = _inert_json(describe(record))
        stream.write(f'<script type="application/json" class="decision">{data}</script>\n')
    stream.write(Template(tail).substitute(script=script))


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _inert_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
