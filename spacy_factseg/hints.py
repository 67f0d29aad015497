"""Our components advise through `warnings.warn`. Commands take that advice as plain text."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent


@contextmanager
def hints_to(tell: Callable[[str], object]) -> Iterator[None]:
    """Other warnings are shown as usual, and the user's filters still apply."""
    usual = warnings.showwarning

    def show(message: Any, category: type[Warning], filename: str, *rest: Any) -> None:
        if category is UserWarning and Path(filename).is_relative_to(_PACKAGE):
            tell(str(message))
        else:
            usual(message, category, filename, *rest)

    warnings.showwarning = show  # type: ignore[assignment]
    try:
        yield
    finally:
        warnings.showwarning = usual
