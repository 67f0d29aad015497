"""The parts of a DOCX file, its styles and its lists. Each is parsed only if it is needed."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from ...errors import FactsegError
from ..limits import check_bytes
from .markup import parse_xml
from .numbering import spell

_ON = (None, "1", "true", "on")


class Package:
    """Tags are matched in any namespace, since Strict OOXML has its own."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        check_bytes(sum(member.file_size for member in self._archive.infolist()))
        mains = [path for kind, path in self._relations("").values() if kind == "officeDocument"]
        if not mains:
            raise FactsegError("broken file (it holds no document)")
        self._main = mains[0]
        self.document = parse_xml(self.read(self._main))
        self.namespace = self.document.tag.removesuffix("document")

    def read(self, path: str) -> bytes:
        return self._archive.read(path)

    @cached_property
    def related(self) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that the document refers to, by its id."""
        return self._relations(self._main)

    def part(self, wanted: str) -> bytes:
        return next((self.read(p) for kind, p in self.related.values() if kind == wanted), b"")

    def value(self, element: Any, *path: str) -> str | None:
        found = self.child(element, *path)
        return None if found is None else found.get(f"{self.namespace}val")

    def child(self, element: Any, *path: str) -> Any:
        for name in path:
            if element is not None:
                element = next(element.iterchildren(self.namespace + name), None)
        return element

    def is_on(self, switch: Any) -> bool:
        return switch is not None and switch.get(f"{self.namespace}val") in _ON

    def _relations(self, owner: str) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(owner)
        try:
            listing = parse_xml(self.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        except KeyError:
            return {}
        return {
            relation.get("Id"): (
                relation.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/"),
            )
            for relation in listing
            if (target := relation.get("Target")) and relation.get("TargetMode") != "External"
        }


class Styles:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._found: dict[tuple[str | None, ...], Any] = {}

    @cached_property
    def _source(self) -> bytes:
        return self._package.part("styles")

    @cached_property
    def _by_name(self) -> dict[str, Any]:
        key = f"{self._package.namespace}styleId"
        return {style.get(key): style for style in parse_xml(self._source)}

    def mention(self, tag: str) -> bool:
        """Styles outweigh a short decision, and seldom hide or number anything."""
        return tag.encode() in self._source or self._source.startswith((b"\xff\xfe", b"\xfe\xff"))

    def setting(self, name: str | None, *path: str) -> Any:
        """The element at `path` in a style, or in the nearest that it is based on."""
        key = (name, *path)
        if key not in self._found:
            found = None
            if name is not None and self.mention(path[-1]):
                for _ in range(20):  # styles can be based on each other in a circle
                    style = self._by_name.get(name or "")
                    found = self._package.child(style, *path)
                    name = self._package.value(style, "basedOn")
                    if found is not None or name is None:
                        break
            self._found[key] = found
        return self._found[key]


class ParagraphNumbers:
    """Word stores how to number a paragraph, not its number."""

    def __init__(self, package: Package, styles: Styles) -> None:
        self._package, self._styles, self._value = package, styles, package.value
        self._levels: dict[tuple[str, int], tuple[str, str, int, int | None]] = {}
        self._definitions: dict[str, Any] = {}
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    @cached_property
    def _elements(self) -> dict[tuple[str, str | None], Any]:
        source, w = self._package.part("numbering"), self._package.namespace
        return {
            (name, element.get(f"{w}{name}Id")): element
            for element in (parse_xml(source) if source else ())
            if (name := element.tag.removeprefix(w)) in ("num", "abstractNum")
        }

    def next(self, style: str | None, list_id: str | None, stated_depth: str | None) -> str:
        list_id = list_id or self._inherited(style, "numId")
        if not list_id or list_id == "0" or ("num", list_id) not in self._elements:
            return ""
        depth = int(stated_depth or self._inherited(style, "ilvl") or 0)
        form, pattern, start, restart = self._level(list_id, depth)
        if form == "bullet":
            return "-"
        counts = self._counts[self._definition(list_id)]
        if restart is not None and (list_id, depth) not in self._begun:
            counts[depth] = restart
        else:
            counts[depth] = counts.get(depth, start - 1) + 1
        self._begun.add((list_id, depth))
        for deeper in [key for key in counts if key > depth]:
            del counts[deeper]

        def spelled(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            form, _, start, _ = self._level(list_id, at)
            return "" if form == "none" else spell(counts.get(at, start), form)

        return re.sub(r"%(\d)", spelled, pattern)

    def _inherited(self, style: str | None, name: str) -> str | None:
        return self._value(self._styles.setting(style, "pPr", "numPr", name)) if style else None

    def _definition(self, list_id: str) -> Any:
        def abstract(list_id: str | None) -> Any:
            name = self._value(self._elements.get(("num", list_id)), "abstractNumId")
            return self._elements.get(("abstractNum", name))

        if list_id not in self._definitions:
            definition = abstract(list_id)
            if linked := self._value(definition, "numStyleLink"):  # a list style holds the levels
                definition = abstract(self._inherited(linked, "numId"))
            self._definitions[list_id] = definition
        return self._definitions[list_id]

    def _level(self, list_id: str, depth: int) -> tuple[str, str, int, int | None]:
        """Its form, its pattern, its first number, and the number at which this list restarts."""
        if (list_id, depth) not in self._levels:
            w, definition = self._package.namespace, self._definition(list_id)
            at_depth = f"[@{w}ilvl='{depth}']"
            override = self._elements["num", list_id].find(f"{w}lvlOverride{at_depth}")
            level = self._package.child(override, "lvl")
            if level is None and definition is not None:
                level = definition.find(f"{w}lvl{at_depth}")
            restart = self._value(override, "startOverride")
            self._levels[list_id, depth] = (
                self._value(level, "numFmt") or "",
                (self._value(level, "lvlText") or "")[:100],
                int(self._value(level, "start") or 1),
                int(restart) if restart else None,
            )
        return self._levels[list_id, depth]
