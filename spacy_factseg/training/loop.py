"""Runs spaCy's training loop on a mined corpus, from scratch or on from a trained pipeline."""

import math
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, DIR_MODEL_LAST, train
from spacy.util import load_config_from_str, registry
from thinc.api import Config

from ..corpus.docbin import count_texts
from ..models.common import COMMON

_TRAINED_PARTS = ("factseg_embedder", "factseg_tagger")
_EVALUATIONS = 8
# Settings that change how a network is trained or read, not what its weights mean.
_WEIGHTLESS = {
    "dropout",
    "classes_only",
    "min_share",
    "sentence_loss",
    "margin",
    "class_weights",
    "temperature",
}


def has_same_networks(config: Config, base: Language) -> bool:
    """Whether `base`'s weights fit the pipeline that `config` describes."""
    ours, theirs = config.interpolate()["components"], base.config.interpolate()["components"]
    return all(
        name in ours and _within(_with_defaults(ours[name]), theirs.get(name))
        for name in _TRAINED_PARTS
    )


def _with_defaults(component: dict[str, Any]) -> dict[str, Any]:
    """A setting that a config leaves out can change the network too."""
    if "model" not in component:
        return component
    return component | registry.fill({"model": component["model"]}, validate=False)


def _within(settings: Any, filled: Any) -> bool:
    if isinstance(settings, dict) and isinstance(filled, dict):
        return all(
            _within(value, filled.get(key))
            for key, value in settings.items()
            if key not in _WEIGHTLESS
        )
    return bool(settings == filled)


def overridden(config: Config, overrides: Mapping[str, Any]) -> Config:
    return load_config_from_str(config.to_str(interpolate=False), overrides=dict(overrides))


def train_pipeline(
    config: Config,
    corpus: Path,
    output: Path,
    *,
    base: Language | None = None,
    overrides: Mapping[str, Any] | None = None,
    use_gpu: int = -1,
    log: IO[str] | None = None,
) -> Path:
    """Train on `corpus`/train.spacy, and return the folder of the best model on dev.spacy."""
    settings = {f"paths.{split}": str(corpus / f"{split}.spacy") for split in ("train", "dev")}
    if config["paths"].get("cache", "") is None:  # as private as the corpus, and deleted with it
        settings["paths.cache"] = str(corpus / "embeddings")
    if base is not None:
        resume = config.get("workflow", {}).get("resume", {})
        settings |= {f"workflow.{name}": value for name, value in resume.items()}
    filled = overridden(config, settings | dict(overrides or {}))
    steps = _steps(filled, count_texts(corpus / "train.spacy"))
    nlp = init_nlp(overridden(filled, steps | dict(overrides or {})), use_gpu=use_gpu)
    if base is not None:
        ours, theirs = (set(p.pipe_labels["factseg_tagger"]) for p in (nlp, base))
        if nlp.lang != base.lang or not ours <= theirs:
            print("The corpus has another language or other labels: starting afresh.", file=log)
            return train_pipeline(
                config, corpus, output, overrides=overrides, use_gpu=use_gpu, log=log
            )
        # A base that learned from every feature must go on seeing them all.
        nlp.get_pipe("factseg_embedder").model.attrs.pop(COMMON, None)  # type: ignore[attr-defined]
        for name in _TRAINED_PARTS:
            weights = base.get_pipe(name).to_bytes(exclude=["vocab"])  # type: ignore[attr-defined]
            nlp.get_pipe(name).from_bytes(weights)  # type: ignore[attr-defined]
    output.mkdir(parents=True, exist_ok=True)
    train(nlp, output, use_gpu=use_gpu, stdout=log or sys.stdout)
    for model in (DIR_MODEL_BEST, DIR_MODEL_LAST):
        _forget_run(output / model)
    return output / DIR_MODEL_BEST


def _steps(config: Config, documents: int) -> dict[str, Any]:
    """A streamed corpus has no end, so `[workflow] epochs` becomes a number of steps."""
    filled = config.interpolate()
    if "epochs" not in filled.get("workflow", {}):
        return {}
    documents *= (filled["corpora"]["train"].get("augmenter") or {}).get("factor", 1)
    steps = filled["workflow"]["epochs"] * documents / filled["training"]["batcher"]["size"]
    between = math.ceil(steps / _EVALUATIONS)
    return {"training.max_steps": between * _EVALUATIONS, "training.eval_frequency": between}


def _forget_run(model: Path) -> None:
    # spaCy saves every word that it met, parties' names included, and the corpus's path.
    (model / "vocab" / "strings.json").write_text("[]")
    config = Config().from_disk(model / "config.cfg", interpolate=False)
    config["paths"] |= dict.fromkeys(config["paths"].keys() & {"train", "dev", "cache"})
    # `nlp.resume_training` cannot read variables, and a schedule would start it at a rate of 0.
    workflow = config.get("workflow", {})
    if rate := workflow.get("resume", workflow).get("learn_rate"):
        config["training"]["optimizer"]["learn_rate"] = rate
    config.to_disk(model / "config.cfg", interpolate=False)
