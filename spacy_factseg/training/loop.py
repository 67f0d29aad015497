"""Runs spaCy's training loop on a corpus folder, from scratch or from a trained pipeline."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from spacy.util import fix_random_seed, load_model_from_config, registry
from thinc.api import Adam, Config

from ..loading import load_pipeline
from .saving import LICENSE, tagger_cfg
from .variants import overridden, with_workflow

TRAINED_PARTS = ("factseg_embedder", "factseg_tagger")
# Settings that change how a network is trained or read, not what its weights mean.
_WEIGHTLESS = {"dropout", "classes_only", "min_share", "sentence_loss", "margin", "class_weights"}
_WEIGHTLESS |= {"temperature", "weight", "smoothing"}
_WEIGHTLESS |= {"cache", "fine_tune", "frozen_layers", "learn_rate", "precision"}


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
    config = overridden(with_workflow(config), settings | dict(overrides or {}))
    if base is not None and (misfit := _misfit(config, base)):
        print(f"The base has {misfit}: its weights do not fit.", file=log)
        base = None
    print("Training from scratch." if base is None else "Training from the base.", file=log)
    if base is None:
        nlp = init_nlp(config, use_gpu=use_gpu)
    else:
        resume = config.get("workflow", {}).get("resume", {})
        settings = {f"workflow.{name}": value for name, value in resume.items()}
        nlp = _sourced(overridden(config, settings | dict(overrides or {})), base)
    output.mkdir(parents=True, exist_ok=True)
    train(nlp, output, use_gpu=use_gpu, stdout=log or sys.stdout)
    return output / DIR_MODEL_BEST


def _sourced(config: Config, base: Language) -> Language:
    """All that `base` holds, with the config's settings and its other components."""
    ours, filled = config["components"], config.interpolate()
    shared = {name: filled["components"][name] for name in base.component_names if name in ours}
    # A sourced component keeps the settings that it was loaded with.
    base = load_pipeline(base.path or "", config={"components": shared})
    fix_random_seed(filled["training"]["seed"])
    empty = config.copy().merge({"nlp": {"pipeline": [], "disabled": []}})
    nlp = load_model_from_config(empty, vocab=base.vocab, auto_fill=True)
    nlp.tokenizer = base.tokenizer
    nlp.config["nlp"]["tokenizer"] = base.config["nlp"]["tokenizer"]
    for name in base.component_names:
        nlp.add_pipe(name, source=base)
        nlp.get_pipe_config(name).update(ours.get(name, {}))  # with its variables
    for name in base.disabled:
        nlp.disable_pipe(name)
    for name in config["nlp"]["pipeline"]:
        if name not in nlp.component_names:
            nlp.add_pipe(ours[name]["factory"], name, config=filled["components"][name])
    others = [name for name in base.pipe_names if not name.startswith("factseg_")]
    frozen = nlp.config["training"]["frozen_components"]
    frozen += [name for name in others if name not in frozen]
    tagger_cfg(nlp).setdefault(LICENSE, base.meta.get(LICENSE, ""))
    nlp.resume_training(sgd=Adam())  # the loop makes its own optimizer
    return nlp


def _misfit(config: Config, base: Language) -> str | None:
    """Why `base`'s weights cannot go in the pipeline that `config` describes."""
    ours, theirs = config.interpolate(), base.config.interpolate()
    if ours["nlp"]["lang"] != base.lang:
        return "another language"
    for name in TRAINED_PARTS:
        if _shape(ours["components"].get(name, {})) != _shape(theirs["components"].get(name, {})):
            return "another network"
    initial = ours.get("initialize", {}).get("components", {}).get("factseg_tagger", {})
    labels = registry.resolve(initial).get("labels") or ()
    return None if set(labels) <= set(base.pipe_labels["factseg_tagger"]) else "other labels"


def _shape(component: dict[str, Any]) -> Any:
    """The settings that its weights depend on, those that it leaves out included."""

    def weighty(settings: Any) -> Any:
        if not isinstance(settings, dict):
            return settings
        return {key: weighty(value) for key, value in settings.items() if key not in _WEIGHTLESS}

    return weighty(registry.fill({"model": component.get("model", {})}, validate=False))
