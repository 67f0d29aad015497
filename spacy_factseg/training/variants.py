"""The switches that the workflow can apply to any config."""

from thinc.api import Config

from ..errors import FactsegError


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
