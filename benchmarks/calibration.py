"""Fits the score of a pipeline, and prints the [components.factseg_segmenter.calibration] block.

    python benchmarks/calibration.py MODEL CORPUS... [--labels FOLDER]

Give it labelled decisions that MODEL was not trained on, some from courts that it has never seen.
Each corpus weighs the same. A decision is tried with and without its headings, and cut off inside
its facts, where any answer is wrong.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import spacy
import torch

from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.labelled import Edit
from spacy_factseg.corpus.labelling.stored import read_stored_labels
from spacy_factseg.decoding.confidence import Evidence, no_facts_belief
from spacy_factseg.evaluation.facts import compare
from spacy_factseg.labels import FACTS

# Texts that stop early are rarer than whole ones.
CUT_OFF_WEIGHT = 0.2


def forms(texts):
    """Each form's text, whether a right answer exists, and its weight."""
    rng = random.Random(0)
    for text in texts:
        yield text, True, 1
        yield (bare := text.without_headings()), True, 1
        if facts := [part for part in bare.parts if part.label == FACTS and part.start]:
            start, end = facts[0][1:]
            stop = int(start + (end - start) * rng.uniform(0.3, 0.9))
            yield bare.edited([Edit(stop, len(bare.text))]), False, CUT_OFF_WEIGHT


def observe(nlp, texts):
    """Rows of (evidence, is right, weight), for the decisions with facts and for those without."""
    segmenter, cuts, empty = nlp.get_pipe("factseg_segmenter"), [], []
    tried = list(forms(texts))
    docs = nlp.pipe(text.text for text, _, _ in tried)
    for doc, (text, possible, weight) in zip(docs, tried, strict=True):
        (cut,), right = segmenter.predict([doc]), possible and compare(doc, text).ends_within(1)
        evidence = cut.evidence or [no_facts_belief(cut.sections)]
        (cuts if cut.evidence else empty).append((evidence, right, weight / len(texts)))
    return cuts, empty


def logistic_regression(rows):
    """The coefficients, then the intercept."""
    inputs, right, weight = (
        torch.tensor(np.array(c, dtype=float)) for c in zip(*rows, strict=True)
    )
    model = torch.nn.Linear(inputs.shape[1], 1, dtype=torch.float64)
    optimizer = torch.optim.LBFGS(model.parameters(), max_iter=500, line_search_fn="strong_wolfe")

    def loss():
        optimizer.zero_grad()
        logits, shares = model(inputs)[:, 0], weight / weight.mean()
        total = torch.nn.functional.binary_cross_entropy_with_logits(logits, right, shares)
        (total := total + model.weight.square().sum() / (10 * len(rows))).backward()
        return total

    optimizer.step(loss)
    return [round(value, 2) for value in [*model.weight[0].tolist(), model.bias.item()]]


def fit(nlp, corpora):
    observed = [observe(nlp, texts) for texts in corpora]
    cuts, empty = ([row for rows in kind for row in rows] for kind in zip(*observed, strict=True))
    names = ("slope", *Evidence._fields[1:], "intercept", "no_facts_slope", "no_facts_intercept")
    return dict(zip(names, logistic_regression(cuts) + logistic_regression(empty), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--labels", type=Path, nargs="*", default=[])
    args = parser.parse_args()
    stored = read_stored_labels(args.labels)
    corpora = [collect([path], stored=stored).texts for path in args.corpora]
    for name, value in fit(spacy.load(args.model), corpora).items():
        print(f"{name} = {value}")


if __name__ == "__main__":
    main()
