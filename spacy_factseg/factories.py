"""The registered factories.

spaCy imports this module for every pipeline that it loads, ours or not, so the components
themselves are imported only when one is built.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokenizer import Tokenizer
from thinc.api import Model

from .limits import MAX_CHARACTERS


def create_tokenizer() -> Callable[[Language], Tokenizer]:
    from .lang.tokenizers import FrenchTokenizer

    return lambda nlp: FrenchTokenizer(nlp.vocab)


def create_english_tokenizer() -> Callable[[Language], Tokenizer]:
    from .lang.tokenizers import EnglishTokenizer

    return lambda nlp: EnglishTokenizer(nlp.vocab)


def allow_long_decisions() -> Callable[[Language], Language]:
    """spaCy's `max_length` guards parsers' memory. Ours grows slowly, and judgments are long."""

    def raise_limit(nlp: Language) -> Language:
        nlp.max_length = MAX_CHARACTERS
        return nlp

    return raise_limit


@Language.factory(
    "factseg_sentencizer",
    assigns=["token.is_sent_start", "doc.sents"],
    default_config={"abbreviations": []},
)
def make_sentencizer(nlp: Language, name: str, abbreviations: list[str]) -> Pipe:
    from .pipeline.sentencizer import LegalSentencizer

    return LegalSentencizer(name, str(nlp.lang), abbreviations)


@Language.factory(
    "factseg_embedder",
    requires=["token.is_sent_start"],
    default_config={"model": {"@architectures": "spacy_factseg.HashedEmbedder.v1"}},
)
def make_embedder(nlp: Language, name: str, model: Model) -> Pipe:
    from .pipeline.embedder import Embedder

    return Embedder(nlp.vocab, model, name)


@Language.factory(
    "factseg_tagger",
    default_config={
        "spans_key": "sections",
        "track_familiarity": False,
        "model": {
            "@architectures": "spacy_factseg.SentenceTagger.v1",
            "context": {"@layers": "spacy_factseg.BiGRU.v1"},
            "head": {"@layers": "spacy_factseg.SoftmaxHead.v1"},
        },
    },
)
def make_tagger(
    nlp: Language, name: str, model: Model, spans_key: str, track_familiarity: bool
) -> Pipe:
    from .pipeline.tagger import Tagger

    return Tagger(nlp.vocab, model, name, spans_key, track_familiarity)


@Language.factory(
    "factseg_segmenter",
    assigns=["doc.spans"],
    default_config={
        "decoder": {"@misc": "spacy_factseg.BestPathDecoder.v1"},
        "calibration": {},
        "follow_headings": False,
        "scorer": {"@scorers": "spacy_factseg.FactsScorer.v1"},
    },
    default_score_weights={
        "end_within_1": 0.5,
        "both_within_1": 0.2,
        "end_exact": 0.2,
        "facts_f": 0.1,
    },
)
def make_segmenter(
    nlp: Language,
    name: str,
    decoder: Callable[..., Any],
    calibration: dict[str, float],
    follow_headings: bool,
    scorer: Callable[..., Any] | None,
) -> Pipe:
    from .decoding.confidence import Calibration
    from .lang.headings import HeadingFinder
    from .pipeline.segmenter import Segmenter

    heading_kind = HeadingFinder().kind_of if follow_headings else None
    return Segmenter(name, decoder, Calibration(**calibration), heading_kind, scorer)


@Language.factory(
    "factseg_roles",
    assigns=["doc.spans"],
    default_config={
        "facts_labels": ["FACTS", "FAC", "Facts", "FAITS", "Faits", "faits"],
        "scorer": {"@scorers": "spacy_factseg.RolesScorer.v1"},
    },
    default_score_weights={"roles_macro_f": 0.5, "roles_weighted_f": 0.5},
)
def make_role_segmenter(
    nlp: Language, name: str, facts_labels: list[str], scorer: Callable[..., Any] | None
) -> Pipe:
    from .pipeline.roles import RoleSegmenter

    return RoleSegmenter(name, facts_labels, scorer)
