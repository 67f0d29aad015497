"""Trains and tests the systems that the thesis compares, and those of its future work."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training.loop import DIR_MODEL_BEST
from spacy.util import load_config
from thinc.api import Config

from ..corpus.augment.plsda import build_plsda
from ..corpus.docbin import open_docbin, read_texts
from ..errors import FactsegError
from ..evaluation.offsets import GAMMAS, evaluate_facts
from ..formats import Decision
from ..loading import load_base, load_pipeline
from .loop import train_pipeline
from .teaching import write_student_corpus
from .variants import overridden, variant

TEACHER, STUDENT, DEFAULT = "trf", "student", "default"


@dataclass(frozen=True)
class System:
    config_name: str
    plsda: int = 1
    overrides: Mapping[str, Any] = field(default_factory=dict)
    # The system that this one starts from, or is taught by.
    after: str | None = None


_FINE_TUNING = {
    "components.factseg_embedder.model.fine_tune": True,
    "workflow.epochs": 2,
    "workflow.learn_rate": 0.0002,
}
SYSTEMS = {
    "camembert_lstm": System("camembert_lstm"),
    "camembert_attention": System("camembert_attention"),
    "camembert_gru": System("camembert_gru"),
    "camembert_gru_plsda2": System("camembert_gru", plsda=2),
    "camembert_gru_plsda3": System("camembert_gru", plsda=3),
    "camembert_gru_finetuned": System(
        "camembert_gru", overrides=_FINE_TUNING, after="camembert_gru"
    ),
    "sentence_classifier": System("sentence_classifier"),
    "sentence_classifier_plsda2": System("sentence_classifier", plsda=2),
    "sentence_classifier_plsda3": System("sentence_classifier", plsda=3),
    TEACHER: System("trf"),
    STUDENT: System("default", after=TEACHER),
    DEFAULT: System("default"),
}


@dataclass
class Comparison:
    """`corpus` is a mined one. The small pipelines start from `base`, if there is one."""

    configs: Path
    corpus: Path
    output: Path
    unlabelled: Iterable[Decision]
    encoder: str = ""
    normalise: bool = False
    base: str = "none"
    overrides: Mapping[str, Any] = field(default_factory=dict)
    use_gpu: int = -1
    log: IO[str] | None = None

    def plan(self, names: str) -> list[str]:
        """The systems to run, in order. What they lack is reported now rather than in hours."""
        wanted = set(SYSTEMS) if names == "all" else {name.strip() for name in names.split(",")}
        if unknown := sorted(wanted - set(SYSTEMS)):
            raise FactsegError(
                f"There is no system '{unknown[0]}'. Choose from: {', '.join(SYSTEMS)}."
            )
        wanted |= {SYSTEMS[name].after or name for name in wanted}
        if any(SYSTEMS[name].plsda > 1 for name in wanted):
            build_plsda()
        return [name for name in SYSTEMS if name in wanted]

    def model(self, name: str) -> Path:
        return self.output / name / DIR_MODEL_BEST

    def training_corpus(self, name: str) -> Path:
        return self.corpus / STUDENT if name == STUDENT else self.corpus

    def config(self, name: str) -> Config:
        system = SYSTEMS[name]
        config = load_config(self.configs / f"{system.config_name}.cfg")
        encoder = self.encoder if "encoder" in config["workflow"] else ""
        config = variant(config, encoder=encoder, plsda=system.plsda, normalise=self.normalise)
        return overridden(config, system.overrides)

    def train(self, name: str) -> None:
        config, corpus, after = self.config(name), self.training_corpus(name), SYSTEMS[name].after
        start = load_pipeline(self.model(after)) if after else None
        if start and name == STUDENT:
            write_student_corpus(start, self.unlabelled, self.corpus, corpus)
        if name in (STUDENT, DEFAULT):
            start = load_base(self.base)
        train_pipeline(
            config,
            corpus,
            self.output / name,
            base=start,
            overrides=self.overrides,
            use_gpu=self.use_gpu,
            log=self.log,
        )

    def run(self, name: str) -> dict[str, Any]:
        self.train(name)
        nlp = load_pipeline(self.model(name))
        figures = evaluate_facts(nlp, list(read_texts(self.corpus / "test.spacy")), gammas=GAMMAS)
        return training_facts(nlp, self.training_corpus(name)) | figures


def training_facts(nlp: Language, corpus: Path) -> dict[str, Any]:
    """What a row of results says of how its pipeline was made."""
    config = nlp.config.interpolate()
    architecture = config["components"]["factseg_embedder"]["model"]["@architectures"]
    words = "spaCy vectors" if nlp.vocab.vectors_length else "learned word vectors"
    small = "hashed features" if "Hashed" in architecture else words
    return {
        "encoder": config["workflow"].get("encoder", small),
        "training_decisions": len(open_docbin(corpus / "train.spacy")),
        "epochs": config["workflow"]["epochs"],
    }


def describe_rows(rows: Mapping[str, Mapping[str, Any]]) -> str:
    lines = [f"{'':28}Accuracy      F1   Exact  Within 1  Decisions  Epochs  Encoder"]
    line = (
        "{name:28}{facts_acc:8.3f}{facts_f:8.3f}{end_exact:8.3f}{end_within_1:10.3f}"
        "{training_decisions:11}{epochs:8}  {encoder}"
    )
    return "\n".join(lines + [line.format(name=name, **row) for name, row in rows.items()])
