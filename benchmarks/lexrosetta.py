"""Lex Rosetta's French set by its paper's protocol: ten folds, weighted F1 over sentences.

    python benchmarks/lexrosetta.py [--data ../shared] [--validate]

Each run trains the shipped embedder on, under a new tagger with the paper's three labels, and keeps
the epoch that is best on the validation fold. --validate prints validation figures only, for
choosing settings.
"""

import argparse
import csv
import json
import lzma
from collections import defaultdict
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

from spacy_factseg.pipeline.annotations import get_tags

HERE = Path(__file__).resolve().parent
FOLDS, EPOCHS, BATCH, RATE = 10, 20, 8, 0.006
# With 80 training documents, a word needs a larger share of them, and more dropout helps.
EMBEDDER = {"classes_only": 0.1, "min_share": 0.1, "dropout": 0.75}
TAGGER = {
    "context": {"@layers": "spacy_factseg.BiGRU.v1", "dropout": 0.4},
    "head": {"@layers": "spacy_factseg.CRFHead.v1"},
}


def read(path):
    documents = defaultdict(list)
    with lzma.open(path, "rt", encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream):
            documents[row["Document"]].append((int(row["Ordering"]), row["Text"], row["Type"]))
    return [sorted(rows) for rows in documents.values()]


def to_example(nlp, rows):
    sentences = [nlp.make_doc(text.strip()) for _, text, _ in rows]
    for sentence in sentences:
        for token in sentence:
            token.is_sent_start = token.i == 0
    doc = Doc.from_docs(sentences)
    reference = doc.copy()
    reference.spans["sections"] = [
        reference.char_span(sentence.start_char, sentence.end_char, label)
        for sentence, (_, _, label) in zip(doc.sents, rows, strict=True)
    ]
    return Example(doc, reference)


def weighted_f1(nlp, examples):
    gold = np.array([span.label_ for eg in examples for span in eg.reference.spans["sections"]])
    tags = [get_tags(doc) for doc in nlp.pipe(eg.predicted.copy() for eg in examples)]
    found = np.array([t.labels[i] for t in tags for i in t.probabilities.argmax(axis=1)])
    pairs = [(gold == label, found == label) for label in set(gold)]
    return sum(g.mean() * 2 * (g & f).sum() / (g.sum() + f.sum()) for g, f in pairs)


def run(documents, folds, number):
    fix_random_seed(number)
    nlp = spacy.load(
        "fr_factseg",
        config={"components": {"factseg_embedder": {"model": EMBEDDER}}},
        exclude=["factseg_sentencizer", "factseg_tagger", "factseg_segmenter"],
    )
    tagger = nlp.add_pipe("factseg_tagger", config={"model": TAGGER})
    examples = [to_example(nlp, rows) for rows in documents]
    validation, test = ([examples[i] for i in folds[(number + k) % FOLDS]] for k in (0, 1))
    train = [example for example in examples if example not in validation + test]
    tagger.initialize(lambda: train, nlp=nlp)
    optimizer, results = nlp.create_optimizer(), []
    for epoch in range(EPOCHS):
        optimizer.learn_rate = RATE * (1 - epoch / EPOCHS)
        for batch in minibatch(np.random.permutation(len(train)), BATCH):
            nlp.update([train[i] for i in batch], sgd=optimizer)
        if epoch >= EPOCHS // 2:
            results.append((weighted_f1(nlp, validation), epoch, weighted_f1(nlp, test)))
    best_validation, _, its_test = max(results)
    return best_validation, its_test


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=HERE.parent.parent / "shared")
    parser.add_argument("--validate", action="store_true")
    args = parser.parse_args()
    documents = read(args.data / "lexrosetta/France-FR-1-annotator-1-ICAIL2021.csv.xz")
    # The folds of scikit-learn's KFold(10, shuffle=True, random_state=42).
    folds = np.array_split(np.random.RandomState(42).permutation(len(documents)), FOLDS)
    validation, test = np.array([run(documents, folds, number) for number in range(FOLDS)]).T
    results = {"encoder": "hashed features", "validation_f1": round(validation.mean(), 3)}
    if not args.validate:
        results |= {"weighted_f1": round(test.mean(), 3), "spread": round(test.std(), 3)}
        (HERE / "results/lexrosetta.json").write_text(json.dumps(results, indent=1) + "\n")
    print(results)


if __name__ == "__main__":
    main()
