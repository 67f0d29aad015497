"""Graph2Vec (Narayanan et al. 2017) over each sentence's dependency tree, on gensim's Doc2Vec.

A tree is a document whose words are the shapes of its subtrees. No word of the text is used.
"""

import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any, Self
from zlib import crc32

import numpy as np
import spacy
import srsly
from numpy.typing import NDArray
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model, use_ops
from thinc.types import Floats2d

from ...errors import FactsegError
from .fitted import Document, Fitted, fitted_embedder

# Graph2Vec's usual share above which a frequent shape is sampled down.
_DOWN_SAMPLING = 1e-4
# Bounds the parser's memory on a text with no sentence ends.
_LONGEST_SENTENCE = 5000
_UNUSED_PIPES = ("tagger", "attribute_ruler", "lemmatizer", "ner", "senter")


def subtree_shapes(heads: Sequence[int], iterations: int) -> list[str]:
    """The Weisfeiler-Lehman labels of an undirected tree, starting from each node's degree."""
    neighbours: list[list[int]] = [[] for _ in heads]
    for node, head in enumerate(heads):
        if head != node:
            neighbours[node].append(head)
            neighbours[head].append(node)
    labels = [str(len(adjacent)) for adjacent in neighbours]
    shapes = list(labels)
    for _ in range(iterations):
        labels = [
            f"{label}({' '.join(sorted(labels[other] for other in adjacent))})"
            for label, adjacent in zip(labels, neighbours, strict=True)
        ]
        shapes += labels
    return sorted(shapes)


@dataclass(frozen=True)
class GraphSettings:
    parser: str
    width: int
    iterations: int
    epochs: int
    min_count: int


class Graph2Vec(Fitted):
    def __init__(self, settings: GraphSettings) -> None:
        super().__init__(None)
        self.settings = settings

    @property
    def width(self) -> int:
        return self.settings.width

    @cached_property
    def _parser(self) -> Language:
        name = self.settings.parser
        try:
            with use_ops("numpy"):  # a GPU would give slightly different trees
                parser = spacy.load(name, exclude=_UNUSED_PIPES)
        except OSError as error:
            raise FactsegError(
                f"Graph2Vec needs the parser '{name}': run `python -m spacy download {name}`."
            ) from error
        if not any("token.head" in parser.get_pipe_meta(p).assigns for p in parser.pipe_names):
            raise FactsegError(f"Graph2Vec needs a dependency parser, and '{name}' has none.")
        return parser

    def prepare(self) -> None:
        self._parser  # noqa: B018 (if it is missing, say so before any encoder is fine-tuned)
        self._doc2vec(Counter({"0": self.settings.min_count}))

    def _trees(self, sentences: Iterator[str]) -> list[list[str]]:
        def one_sentence(text: str) -> Doc:
            doc = self._parser.make_doc(text[:_LONGEST_SENTENCE])
            starts: Any = np.where(np.arange(len(doc)) == 0, 1, -1).astype(np.uint64)
            return doc.from_array([SENT_START], starts)

        with use_ops("numpy"):
            parsed = self._parser.pipe(map(one_sentence, sentences), batch_size=128)
            heads = [[token.head.i for token in doc] for doc in parsed]
        return [subtree_shapes(tree, self.settings.iterations) for tree in heads]

    def _doc2vec(self, counts: dict[str, int]) -> Any:
        if not find_spec("gensim"):
            raise FactsegError("Graph2Vec needs gensim: run `pip install 'spacy-factseg[graph]'`.")
        from gensim.models.doc2vec import Doc2Vec

        model = Doc2Vec(
            dm=0,
            vector_size=self.width,
            epochs=self.settings.epochs,
            min_count=self.settings.min_count,
            sample=_DOWN_SAMPLING,
            workers=1,  # more would make the result depend on their timing
        )
        model.dv.index_to_key = [0]
        model.build_vocab_from_freq(dict(sorted(counts.items())))
        return model

    def fit(self, documents: Sequence[Document], *, extra: bool) -> None:
        if extra:
            return
        trees = self._trees(text for document in documents for text in document.sentences)
        self._counts = Counter(shape for tree in trees for shape in tree)
        self._model = model = self._doc2vec(self._counts)
        from gensim.models.doc2vec import TaggedDocument

        model.dv.index_to_key = list(range(len(trees)))
        model.dv.resize_vectors(seed=model.seed)
        tagged = [TaggedDocument(tree, [i]) for i, tree in enumerate(trees)]
        model.train(tagged, total_examples=len(tagged), epochs=model.epochs)

    def embed(self, documents: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        trees = self._trees(text for sentences in documents for text in sentences)
        return np.concatenate([self._infer(tree) for tree in trees])

    def _infer(self, tree: list[str]) -> NDArray[np.float32]:
        """`Doc2Vec.infer_vector` is seeded by the process and by earlier calls. This is not."""
        from gensim.models.doc2vec import train_document_dbow

        model = copy.copy(self._model)
        model.random = np.random.RandomState(crc32(" ".join(tree).encode()))
        vector = np.zeros((1, self.width), dtype=np.float32)
        unlocked, work = np.ones(1, dtype=np.float32), np.zeros(self.width, dtype=np.float32)
        for rate in np.linspace(model.alpha, model.min_alpha, model.epochs):
            train_document_dbow(
                model,
                tree,
                [0],
                rate,
                work,
                learn_words=False,
                learn_hidden=False,
                doctag_vectors=vector,
                doctags_lockf=unlocked,
            )
        return vector

    def finish_update(self, optimizer: Any) -> None:
        """Nothing changes after `fit`."""

    def to_device(self, device_type: str, device_id: int) -> None:
        """gensim stays on the CPU."""

    # gensim's own format is a pickle, which would run whatever a downloaded pipeline put in it.
    def to_bytes(self) -> bytes:
        fitted = self._model is not None
        state = {"counts": dict(self._counts), "weights": self._model.syn1neg} if fitted else {}
        return srsly.msgpack_dumps(state)

    def from_bytes(self, data: bytes) -> Self:
        state: Any = srsly.msgpack_loads(data)
        if state:
            self._counts = Counter(state["counts"])
            self._model = self._doc2vec(self._counts)
            self._model.syn1neg[:] = state["weights"]
        return self


def build_graph2vec_embedder(
    parser: str = "en_core_web_sm",
    width: int = 512,
    iterations: int = 1,
    epochs: int = 20,
    min_count: int = 1,
) -> Model[list[Doc], list[Floats2d]]:
    settings = GraphSettings(parser, width, iterations, epochs, min_count)
    return fitted_embedder("graph2vec_embedder", Graph2Vec(settings))
