"""Bar plots of offset tables. Importing this module needs the `plots` extra."""

from collections.abc import Mapping
from pathlib import Path

from ..errors import FactsegError
from .offsets import COLUMNS, row_title

try:
    from matplotlib.figure import Figure
except ImportError as error:
    raise FactsegError('Plots need matplotlib: pip install "spacy-factseg[plots]"') from error

OffsetTable = Mapping[str, Mapping[str, int]]
_COLOURS = ["#1b6ca8" if column in ("-1", "0", "1") else "#a9b4bd" for column in COLUMNS]


def plot_offsets(tables: Mapping[str, OffsetTable], path: Path) -> None:
    """A row of panels for each titled table, and a panel for each of its decoders."""
    columns = max(map(len, tables.values()))
    figure = Figure(figsize=(2.4 * columns, 1.9 * len(tables) + 0.7), layout="constrained")
    grid = figure.subplots(len(tables), columns, sharex=True, sharey=True, squeeze=False)
    for (title, table), panels in zip(tables.items(), grid, strict=True):
        panels[0].set_ylabel(title, parse_math=False)
        for (name, counts), panel in zip(table.items(), panels, strict=False):
            panel.bar(COLUMNS, [counts[column] for column in COLUMNS], color=_COLOURS)
            panel.set_title(row_title(name), fontsize="medium")
            panel.tick_params(axis="x", labelrotation=90, labelsize="small")
            panel.yaxis.get_major_locator().set_params(integer=True)
            panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Offset of the end of the facts, in sentences (blue: within 1)", size="medium")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=80)
