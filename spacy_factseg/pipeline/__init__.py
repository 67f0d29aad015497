"""The spaCy components: sentencizer, embedder, tagger and segmenter."""

from .annotations import sentence_probabilities

__all__ = ["sentence_probabilities"]
