"""Teaches a trained pipeline a new court, and measures what that gains and loses."""

import io
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.training.loop import DIR_MODEL_LAST

from ..corpus.collection import Collection
from ..corpus.docbin import write_splits
from ..corpus.labelled import LabelledText
from ..corpus.splits import Splits, split
from ..errors import FactsegError
from ..evaluation.drift import Drift, measure_drift
from ..evaluation.facts import compare_texts, summarise
from ..loading import load_pipeline
from .loop import TRAINED_PARTS, train_pipeline

FEWEST_DECISIONS = 8
# With fewer held back, one decision would decide whether the result is better.
FEWEST_TO_JUDGE = 25
_SHARES = (80, 20, 0)
_USUAL_DECISIONS = 100
_SCHEDULE = {
    "@schedules": "warmup_linear.v1",
    "initial_rate": "${workflow.learn_rate}",
    "warmup_steps": 5,
    "total_steps": "${training.max_steps}",
}


class Trial(NamedTuple):
    """Figures on decisions that were held back from a first training."""

    held_back: int
    before: dict[str, float]
    after: dict[str, float]

    @property
    def is_better(self) -> bool:
        ranking = ("end_within_1", "both_within_1", "end_exact", "role_accuracy")
        before, after = ([figures.get(key, 0) for key in ranking] for figures in self[1:])
        return after > before


class Outcome(NamedTuple):
    trial: Trial | None
    # How many of the labelled decisions the base, then the new model, cuts as labelled.
    reproduced: tuple[int, int]
    drift: Drift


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
    texts = collection.texts
    if "factseg_segmenter" not in base.pipe_names:
        raise FactsegError("The pipeline to adapt has no factseg_segmenter, so it finds no facts.")
    if len(texts) < FEWEST_DECISIONS:
        raise FactsegError(
            f"Adapting takes at least {FEWEST_DECISIONS} labelled decisions, and works best "
            f"from 40. This corpus gave {len(texts)}."
        )
    trial = None
    with tempfile.TemporaryDirectory() as scratch:
        if len(texts) >= FEWEST_TO_JUDGE:
            train, held_back, *_ = split(texts, _SHARES)
            tell(f"Training on {len(train)} decisions, with {len(held_back)} held back...")
            unheaded = [text.without_headings() for text in held_back]
            pipelines = base, load_pipeline(_train(base, train, Path(scratch)))
            trial = Trial(
                len(unheaded), *(summarise(compare_texts(p, unheaded)) for p in pipelines)
            )
        tell(f"Training on all {len(texts)}...")
        adapted = load_pipeline(model := _train(base, texts, Path(scratch)))
        if not trial:
            _meet_halfway(adapted, base, model)
        if _stop_following_headings(adapted, texts):
            tell(
                "Your labels disagree with the usual headings, which the new model will not follow."
            )
            adapted.config.to_disk(model / "config.cfg")
        reproduced = _reproduced(base, texts), _reproduced(adapted, texts)
        drift = measure_drift(base, adapted, collection.unlabelled, texts)
        _install(model, output)
    return Outcome(trial, reproduced, drift)


def _train(base: Language, texts: Sequence[LabelledText], scratch: Path) -> Path:
    """The model of the last step: so few decisions are better learned from than chosen by."""
    write_splits(scratch / "corpus", Splits(texts, texts[:1]))
    config = base.config.copy()
    settings = dict(config.get("workflow", {}).get("adapt", {}))
    if "learn_rate" in config.get("workflow", {}):
        config["training"]["optimizer"]["learn_rate"] = _SCHEDULE
    if "epochs" in settings:
        # A small corpus needs more passes and a large one fewer, though more steps.
        settings["epochs"] *= max((_USUAL_DECISIONS / len(texts)) ** 0.5, 0.2)
    overrides = {f"workflow.{name}": value for name, value in settings.items()}
    train_pipeline(
        config, scratch / "corpus", scratch, base=base, overrides=overrides, log=io.StringIO()
    )
    return scratch / DIR_MODEL_LAST


def _meet_halfway(adapted: Language, base: Language, folder: Path) -> None:
    """The mean of both models' weights learns a few corrections, and spares other decisions."""
    for name in TRAINED_PARTS:
        pipes: list[Any] = [nlp.get_pipe(name) for nlp in (adapted, base)]
        shims = ([shim for layer in pipe.model.walk() for shim in layer.shims] for pipe in pipes)
        for new, old in zip(*shims, strict=True):
            for ours, theirs in zip(new._model.parameters(), old._model.parameters(), strict=True):
                ours.data.lerp_(theirs.data, 0.5)
        pipes[0].to_disk(folder / name, exclude=["vocab"])


def _reproduced(nlp: Language, texts: Sequence[LabelledText]) -> int:
    return sum(comparison.ends_within(1) for comparison in compare_texts(nlp, texts))


def _stop_following_headings(nlp: Language, texts: Sequence[LabelledText]) -> bool:
    """If the user's labels are better met without our list of headings."""
    segmenter = nlp.get_pipe("factseg_segmenter")
    following, kind_of = _reproduced(nlp, texts), segmenter.heading_kind  # type: ignore[attr-defined]
    segmenter.heading_kind = None  # type: ignore[attr-defined]
    if stops := _reproduced(nlp, texts) - following > len(texts) / 10:
        nlp.get_pipe_config("factseg_segmenter")["follow_headings"] = False
    else:
        segmenter.heading_kind = kind_of  # type: ignore[attr-defined]
    return stops


def _install(model: Path, output: Path) -> None:
    """Only a model's own files are replaced, and only once all the new ones are on that disk."""
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output, prefix=".new-") as staging:
        staged = shutil.copytree(model, Path(staging, "model"))
        shutil.copytree(staged, output, dirs_exist_ok=True, copy_function=os.replace)
