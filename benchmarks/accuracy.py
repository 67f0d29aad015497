"""Accuracy of a facts pipeline on the fixed test sets, and on the held-back Québec writers.

    python benchmarks/accuracy.py [--model fr_factseg] [--data ../shared]

The fixed sets are scored by their own scorer, on units of text that do not depend on ours.
"""

import argparse
import json
import re
import runpy
import textwrap
import unicodedata
from pathlib import Path

import numpy as np
import spacy

from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.labelled import Edit, LabelledText
from spacy_factseg.labels import Part
from spacy_factseg.decoding.sections import build_purity_decoder
from spacy_factseg.evaluation.facts import MIN_WORDS, compare_texts, summarise
from spacy_factseg.formats.records import SURE_SCORE
from spacy_factseg.labels import FACTS, RESUMED
from spacy_factseg.pipeline import sentence_probabilities

ROOT = Path(__file__).resolve().parent.parent
FRENCH = ("appeal", "first-instance", "cassation", "human-zoned")


def wrapped(text):
    return "\n".join(
        textwrap.fill(line, 70, break_long_words=False, break_on_hyphens=False)
        for line in text.split("\n")
    )


RETYPED = {
    "one line": lambda text: " ".join(text.split()),
    "wrapped at 70": wrapped,
    "other apostrophes": lambda text: text.translate(str.maketrans("'’", "’'")),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "NFD": lambda text: unicodedata.normalize("NFD", text),
}


def visible_offsets(text):
    """Where the characters are that retyping neither adds nor removes."""
    codes = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)
    hidden = [ord(c) for c in set(text) if c.isspace() or unicodedata.combining(c)]
    return np.append(np.flatnonzero(~np.isin(codes, hidden)), len(text))


def predict(nlp, cases, retype=str):
    """Each case's facts as offsets into its own text, and their scores."""
    texts = [retype(case["text"]) for case in cases]
    ranges, scores = [], []
    for case, text, doc in zip(cases, texts, nlp.pipe(texts), strict=True):
        found = [(span.start_char, span.end_char) for span in doc.spans["facts"]]
        if text != case["text"]:
            positions = np.searchsorted(visible_offsets(text), found)
            found = visible_offsets(case["text"]).take(positions, mode="clip").tolist()
        ranges.append(found)
        scores.append(min(doc.spans["facts"].attrs["scores"], default=0.0))
    return ranges, scores


def reliability(right, scores):
    right, scores = np.array(right, dtype=bool), np.array(scores)
    sure = scores >= SURE_SCORE
    return {
        "decisions": len(right),
        "right": right.mean(),
        "mean_score": scores.mean(),
        "sure": int(sure.sum()),
        "sure_and_right": int((sure & right).sum()),
    }


def fixed_sets(nlp, bench):
    scorer = runpy.run_path(str(bench / "score.py"))
    sets = {name: scorer["read"](bench / f"{name}.jsonl.xz") for name in (*FRENCH, "canada")}
    sets["sst"] = scorer["read"](bench / "adapt/sst.jsonl.xz")
    results = {"sets": {}, "confidence": {}, "retyped": {}, "purity": {}}
    judged = {"French": ([], []), "unfamiliar": ([], [])}
    for name, cases in sets.items():
        ranges, scores = predict(nlp, cases)
        results["sets"][name] = scorer["score"](cases, ranges)
        right, all_scores = judged["French" if name in FRENCH else "unfamiliar"]
        right += [
            scorer["score"]([c], [r])["end_within_1"] for c, r in zip(cases, ranges, strict=True)
        ]
        all_scores += scores
    results["confidence"] = {group: reliability(*pair) for group, pair in judged.items()}

    def french_figures(retype=str):
        return {
            name: scorer["score"](sets[name], predict(nlp, sets[name], retype)[0])["end_within_1"]
            for name in FRENCH
        }

    results["retyped"] = {form: french_figures(retype) for form, retype in RETYPED.items()}
    segmenter = nlp.get_pipe("factseg_segmenter")
    own, segmenter.decoder = segmenter.decoder, build_purity_decoder(1.0)
    results["purity"] = french_figures()
    segmenter.decoder = own
    return results


def with_headings(nlp, bench):
    """Test decisions given back a facts and an analysis heading, where they were removed."""
    scorer = runpy.run_path(str(bench / "score.py"))
    pairs = [
        ("FAITS ET PROCÉDURE", "MOTIFS"),
        ("EXPOSÉ DU LITIGE", "SUR CE"),
        ("Faits", "Discussion"),
    ]
    texts = []
    for name in FRENCH[:3]:
        for number, case in enumerate(scorer["read"](bench / f"{name}.jsonl.xz")):
            text, (start, end) = case["text"], case["facts"]
            opening, closing = (f"\n{heading}\n" for heading in pairs[number % len(pairs)])
            headed = text[:start] + opening + text[start:end] + closing + text[end:]
            texts.append({"text": headed, "facts": [start, end + len(opening)], "unscored": []})
    return scorer["score"](texts, predict(nlp, texts)[0])


def resumed_testimony(nlp, texts):
    hits = found = gold = 0
    for text, doc in zip(texts, nlp.pipe(text.text for text in texts), strict=True):
        for start, end, _ in sentence_probabilities(doc, RESUMED):
            if len(text.text[start:end].split()) >= MIN_WORDS:
                middle = (start + end) // 2
                is_gold = any(p.label == RESUMED and p.start <= middle < p.end for p in text.parts)
                is_found = any(
                    s.start_char <= middle < s.end_char for s in doc.spans["facts_resumed"]
                )
                hits, found, gold = hits + (is_gold and is_found), found + is_found, gold + is_gold
    return {"sentences": gold, "precision": hits / max(found, 1), "recall": hits / gold}


def quebec(nlp):
    headed = collect([ROOT / "assets/quebec/dev"]).texts
    texts = [text.without_headings() for text in headed]
    comparisons = compare_texts(nlp, texts)
    return {
        **summarise(comparisons),
        "with_headings": summarise(compare_texts(nlp, headed))["end_within_1"],
        "confidence": reliability(
            [c.ends_within(1) for c in comparisons], [c.score or 0 for c in comparisons]
        ),
        "facts_resumed": resumed_testimony(nlp, texts),
    }


def figure_12(nlp, thesis):
    """Whether the thesis's example is cut exactly, with and without its headings."""
    figure = re.search(
        r"\nFacts\t(Les faits.*)\n+non-Facts\t<pre>(.*)</pre>", thesis.read_text("utf-8")
    )
    text = f"{figure[1]}\n{figure[2]}"
    headed = LabelledText("", text, (Part(FACTS, 0, len(figure[1])),))
    titles = re.finditer(r"(Les faits[^:]*|Questions en litige|Analyse et décision): ", text)
    results = {}
    for name, version in (
        ("headed", headed),
        ("bare", headed.edited(Edit(*t.span()) for t in titles)),
    ):
        doc = nlp(version.text)
        found = [(span.start_char, span.end_char) for span in doc.spans["facts"]]
        results[name] = found == [version.parts[0][1:]]
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fr_factseg")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared")
    args = parser.parse_args()
    nlp = spacy.load(args.model)
    results = fixed_sets(nlp, args.data / "bench") | {
        "with_headings": with_headings(nlp, args.data / "bench"),
        "quebec_model_written": quebec(nlp),
        "figure_12": figure_12(nlp, args.data / "papers/lou-2021-thesis.txt"),
    }
    report = json.dumps(
        json.loads(json.dumps(results), parse_float=lambda x: round(float(x), 3)), indent=1
    )
    (ROOT / "benchmarks/results/accuracy.json").write_text(report + "\n")
    print(report)


if __name__ == "__main__":
    main()
