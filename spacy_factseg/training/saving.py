"""What a trained pipeline keeps of its corpus: no word and no path, only fingerprints."""

import copy
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.strings import StringStore

from ..corpus.docbin import read_texts
from ..corpus.duplicates import fingerprints
from ..corpus.labelled import LabelledText

# The tagger's `cfg` holds these, so that they follow its weights into any pipeline that sources it.
LICENSE, _TRAINED_ON = "license", "trained_on"


def tagger_cfg(nlp: Language) -> dict[str, Any]:
    return getattr(dict(nlp.components).get("factseg_tagger"), "cfg", {})


def _known_prints(nlp: Language) -> set[int]:
    return set(np.frombuffer(b64decode(tagger_cfg(nlp).get(_TRAINED_ON, "")), "<u4").tolist())


def count_trained_on(nlp: Language, texts: Iterable[LabelledText]) -> int:
    """How many of `texts`, or near copies of them, the pipeline or its base has learned from."""
    known = _known_prints(nlp)
    prints = (fingerprints(text.without_headings().text) for text in texts if known)
    return sum(len(known.intersection(own)) > 1 for own in prints)


def build_private_saving(path: Path | None) -> Callable[[Language], Language]:
    """The `before_to_disk` callback. `path` is the training corpus."""

    @cache
    def corpus_prints() -> set[int]:
        texts = read_texts(Path(path)) if path else ()
        return {number for text in texts for number in fingerprints(text.without_headings().text)}

    def before_to_disk(nlp: Language) -> Language:
        cfg, prints = tagger_cfg(nlp), sorted(_known_prints(nlp) | corpus_prints())
        cfg[_TRAINED_ON] = b64encode(np.array(prints, "<u4").tobytes()).decode()
        nlp.meta[LICENSE] = nlp.meta.get(LICENSE) or cfg.get(LICENSE, "")
        saved: Any = copy.copy(nlp)  # training goes on with the original
        saved.config = config = nlp.config.copy()
        config["paths"] |= dict.fromkeys(config["paths"].keys() & {"train", "dev", "cache"})
        # `nlp.resume_training` cannot read variables, and a schedule would start it at a rate of 0.
        workflow = config.get("workflow", {})
        if rate := workflow.get("resume", workflow).get("learn_rate"):
            config["training"]["optimizer"]["learn_rate"] = rate
        saved.to_disk = lambda folder: _save_without_words(saved, Path(folder))
        return saved

    return before_to_disk


def _save_without_words(nlp: Language, folder: Path) -> None:
    """spaCy would save every word that it met, parties' names included."""
    Language.to_disk(nlp, folder, exclude=["strings"])
    labels = [label for labels in nlp.pipe_labels.values() for label in labels]
    with_vectors = (nlp.vocab.strings[key] for key in nlp.vocab.vectors.key2row)
    StringStore([*labels, *with_vectors]).to_disk(folder / "vocab/strings.json")
