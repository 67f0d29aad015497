"""Teaches a trained pipeline a new court, and measures what that gains."""

import io
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.training.loop import DIR_MODEL_LAST

from ..corpus.collection import Collection, Splits
from ..corpus.docbin import write_splits
from ..corpus.labelled import LabelledText
from ..errors import FactsegError
from ..evaluation.facts import compare_texts, summarise
from ..loading import load_pipeline
from .loop import train_pipeline

FEWEST_DECISIONS = 8
_HELD_BACK_PERCENT = 20
_USUAL_DECISIONS = 100
_SCHEDULE = {
    "@schedules": "warmup_linear.v1",
    "initial_rate": "${workflow.learn_rate}",
    "warmup_steps": 5,
    "total_steps": "${training.max_steps}",
}


class Outcome(NamedTuple):
    held_back: int
    before: dict[str, float]
    after: dict[str, float]

    @property
    def is_better(self) -> bool:
        ranking = ("end_within_1", "both_within_1", "end_exact")
        return [self.after[key] for key in ranking] > [self.before[key] for key in ranking]


def check_destination(output: Path, overwrite: bool) -> None:
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    if not all((output / name).is_file() for name in ("config.cfg", "meta.json")):
        raise FactsegError(f"{output} exists and is not a model. Choose a new folder.")
    if not overwrite:
        raise FactsegError(
            f"{output} already holds a model. Choose a new folder, or add --overwrite."
        )


def adapt(
    base: Language, collection: Collection, output: Path, tell: Callable[[str], object]
) -> Outcome:
    """Measure on held-back decisions, then train on them all and save that model to `output`."""
    if "factseg_segmenter" not in base.pipe_names:
        raise FactsegError("The pipeline to adapt has no factseg_segmenter, so it finds no facts.")
    if len(collection.texts) < FEWEST_DECISIONS:
        raise FactsegError(
            f"Adapting takes at least {FEWEST_DECISIONS} labelled decisions, and works best "
            f"from 40. This corpus gave {len(collection.texts)}."
        )
    train, held_back, _ = collection.split((100 - _HELD_BACK_PERCENT, _HELD_BACK_PERCENT, 0))
    unheaded = [text.without_headings() for text in held_back]
    before = summarise(compare_texts(base, unheaded))
    tell(f"Training on {len(train)} decisions, with {len(held_back)} held back...")
    after = summarise(compare_texts(_trained(base, train), unheaded))
    tell(f"Training on all {len(collection.texts)}...")
    _save(_trained(base, collection.texts), output)
    return Outcome(len(held_back), before, after)


def _trained(base: Language, texts: Sequence[LabelledText]) -> Language:
    """The model of the last step: so few decisions are better learned from than chosen by."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus")
        write_splits(corpus, Splits(list(texts), list(texts[:1]), []))
        config = base.config.copy()
        if "learn_rate" in config.get("workflow", {}):
            config["training"]["optimizer"]["learn_rate"] = _SCHEDULE
        # The user's labels and headings prevail over our list of headings.
        config["components"]["factseg_segmenter"]["follow_headings"] = False
        overrides = _settings(base, len(texts))
        train_pipeline(
            config, corpus, Path(scratch), base=base, overrides=overrides, log=io.StringIO()
        )
        return load_pipeline(Path(scratch, DIR_MODEL_LAST))


def _settings(base: Language, decisions: int) -> dict[str, float]:
    settings = dict(base.config.get("workflow", {}).get("adapt", {}))
    if "epochs" in settings:
        # A small corpus needs more passes and a large one fewer, though more steps.
        settings["epochs"] *= max((_USUAL_DECISIONS / decisions) ** 0.5, 0.2)
    return {f"workflow.{name}": value for name, value in settings.items()}


def _save(nlp: Language, output: Path) -> None:
    """Swap whole folders, so that a failure leaves the old model and no half of a new one."""
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.meta["performance"] = {}
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as scratch:
        nlp.to_disk(new := Path(scratch, "new"))
        if output.exists():
            output.rename(Path(scratch, "old"))
        new.rename(output)
