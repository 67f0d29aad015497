"""The .doc files of Word 97 to 2003. Names in brackets are those of Microsoft's [MS-DOC]."""

import io
import struct
from bisect import bisect_right
from collections.abc import Iterator

import olefile

from ...errors import FactsegError
from ..decision import Decision
from ..documents import File
from ..sniffing import ENCRYPTED
from .converted import text_of

_CONVERT = "convert it with `soffice --headless --convert-to docx --outdir FOLDER FOLDER/*.doc`"
_WORD_97 = 0xC1
_PAGE = 512
_NOT_SHOWN = (0x0800, 0x083C)  # [sprmCFRMarkDel], [sprmCFVanish]
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_STRUCTURE = b"\x07\x13\x14\x15"  # the marks of cells and fields
_NOTHING = 0x1F  # an optional hyphen, which is not shown


def read_into(decision: Decision, file: File) -> None:
    try:
        decision.text = text_of(_without_unseen_text(file.data), "doc")
    except FactsegError:
        raise
    except Exception as error:
        raise FactsegError(
            f"a .doc file that is broken or too old ({error}): {_CONVERT}"
        ) from error


def _without_unseen_text(data: bytes) -> bytes:
    """anydoc keeps deleted and hidden text, so a copy is made in which it is blanked."""
    copy = io.BytesIO(data)
    with olefile.OleFileIO(copy, write_mode=True) as ole:
        main = bytearray(ole.openstream("WordDocument").read())
        version, flags = struct.unpack_from("<2xH6xH", main)
        if flags & 0x100:
            raise FactsegError(ENCRYPTED)
        if version < _WORD_97 - 1:
            raise FactsegError(f"saved by Word 95 or earlier: {_CONVERT}")
        body_length, boxes_length = struct.unpack_from("<I20xI", main, 0x4C)  # [ccpText], [ccpTxbx]
        if boxes_length * 20 > body_length + 2000:  # more than a stamp or a caption
            raise FactsegError(f"much of its text is in text boxes, which are not read: {_CONVERT}")
        table = ole.openstream("1Table" if flags & 0x200 else "0Table").read()
        pieces = sorted(_pieces(main, table))
        for start, end in list(_unseen_runs(main, table)):
            width = pieces[max(0, bisect_right(pieces, (start, 2)) - 1)][1]
            for at in range(start, min(end, len(main)), width):
                if main[at] not in _STRUCTURE or any(main[at + 1 : at + width]):
                    main[at : at + width] = _NOTHING.to_bytes(width, "little")
        ole.write_stream("WordDocument", bytes(main))
        return copy.getvalue()


def _pieces(main: bytearray, table: bytes) -> Iterator[tuple[int, int]]:
    """Where each piece of the text starts, and the bytes that its characters take. [Clx]"""
    (at,) = struct.unpack_from("<I", main, 0x1A2)
    while table[at] == 1:
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    count = (struct.unpack_from("<I", table, at + 1)[0] - 4) // 12
    for index in range(count):
        (place,) = struct.unpack_from("<2xI", table, at + 9 + 4 * count + 8 * index)
        yield ((place & 0x3FFFFFFF) // 2, 1) if place & 0x40000000 else (place, 2)


def _unseen_runs(main: bytearray, table: bytes) -> Iterator[tuple[int, int]]:
    """The byte ranges of deleted and hidden text. [PlcBteChpx], [ChpxFkp]"""
    at, size = struct.unpack_from("<II", main, 0xFA)
    count, reached = (size - 4) // 8, 0
    for number in struct.unpack_from(f"<{count}I", table, at + 4 * (count + 1)):
        page = main[number * _PAGE : (number + 1) * _PAGE]
        runs = page[-1]
        bounds = struct.unpack_from(f"<{runs + 1}I", page)
        for index, offset in enumerate(page[4 * (runs + 1) :][:runs]):
            if offset and _hides(page[2 * offset + 1 :][: page[2 * offset]]):
                yield max(reached, bounds[index]), bounds[index + 1]
                reached = max(reached, bounds[index + 1])


def _hides(properties: bytearray) -> bool:
    at = 0
    while at + 2 < len(properties):
        code, operand = struct.unpack_from("<HB", properties, at)
        if code in _NOT_SHOWN and operand & 1:
            return True
        at += 2 + (_OPERAND_BYTES[code >> 13] or operand + 1)
    return False
