"""The switches that the workflow can apply to any config."""

from collections.abc import Mapping
from typing import Any

from spacy.util import load_config_from_str
from thinc.api import Config

from ..errors import FactsegError

_SAVING = {"@callbacks": "spacy_factseg.PrivateSaving.v1", "path": "${paths.train}"}
_STEPS = {
    "steps": {
        "@misc": "spacy_factseg.Steps.v1",
        "corpus": "${corpora.train}",
        "epochs": "${workflow.epochs}",
        "batch_size": "${training.batcher.size}",
    },
    "eval_frequency": {"@misc": "spacy_factseg.EvalFrequency.v1", "steps": "${training.max_steps}"},
}


def overridden(config: Config, overrides: Mapping[str, Any]) -> Config:
    return load_config_from_str(config.to_str(interpolate=False), overrides=dict(overrides))


def with_workflow(config: Config) -> Config:
    """A config that lacks them gets the blocks that count its epochs and keep names off disk."""
    config = config.copy()
    training, workflow = config["training"], config.get("workflow", {})
    training["before_to_disk"] = training.get("before_to_disk") or _SAVING
    if "epochs" in workflow and "steps" not in workflow:
        workflow |= _STEPS
        training |= {
            "max_steps": "${workflow.steps}",
            "eval_frequency": "${workflow.eval_frequency}",
        }
    return config


def variant(
    config: Config, *, encoder: str = "", plsda: int = 1, normalise: bool = False
) -> Config:
    """`plsda` is the factor by which the training corpus grows."""
    config = config.copy()
    if encoder:
        if "encoder" not in config.get("workflow", {}):
            raise FactsegError("This config has no transformer, so there is no encoder to swap.")
        config["workflow"]["encoder"] = encoder
    train = config["corpora"]["train"]
    if (plsda != 1 or normalise) and train["@readers"] != "spacy_factseg.Corpus.v1":
        raise FactsegError("PLSDA and normalisation need the reader spacy_factseg.Corpus.v1.")
    if plsda != 1:
        train["augmenter"] = {
            "@augmenters": "spacy_factseg.PLSDA.v1",
            "factor": plsda,
            "seed": "${system.seed}",
        }
    if normalise:
        train["variation"] = {"@misc": "spacy_factseg.GoldStandard.v1", "normalise": True}
    return config
