"""How large an input may be. docs/extract.md states these figures."""

from ..errors import FactsegError
from ..limits import MAX_CHARACTERS

MAX_FILE_BYTES = 200_000_000  # in a file or row that has to be read whole
MAX_PAGES = 10_000
MAX_BLANK_LINES = 2_000_000  # in a row, in a table: more than a spreadsheet has rows
MAX_NESTING = 5  # archives within archives; a .tar.gz is one

# Text compresses 3 to 15 times. The free allowance lets small, repetitive files through.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 500_000_000


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise FactsegError(f"too large: a decision may have {MAX_CHARACTERS:,} characters")


def check_bytes(count: int) -> None:
    if count > MAX_FILE_BYTES:
        raise FactsegError(f"too large: the limit is {MAX_FILE_BYTES // 10**6} MB")


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > FREE_EXPANSION_BYTES + MAX_EXPANSION * packed:
        raise ExpansionError(f"too large: it expands to over {MAX_EXPANSION} times its size")


class ExpansionError(FactsegError):
    """Ends the reading of the outermost archive, not only of the member at hand."""
