"""Accuracy of a facts pipeline on the fixed test sets, and on model-written Québec decisions.

    python benchmarks/accuracy.py [--model fr_factseg] [--data ../shared]

The fixed sets are scored by their own scorer, on units of text that do not depend on ours.
"""

import argparse
import json
import re
import runpy
import sys
import textwrap
import unicodedata
from pathlib import Path

import numpy as np
import spacy

from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.labelled import Edit, LabelledText
from spacy_factseg.corpus.labelling.stored import read_stored_labels
from spacy_factseg.decoding.sections import build_purity_decoder
from spacy_factseg.evaluation.facts import compare_texts, summarise
from spacy_factseg.formats.records import SURE_SCORE
from spacy_factseg.labels import FACTS, Part

ROOT = Path(__file__).resolve().parent.parent
FRENCH = ("appeal", "first-instance", "cassation", "human-zoned")
FRENCH_HEADINGS = [
    ("FAITS ET PROCÉDURE", "MOTIFS"),
    ("EXPOSÉ DU LITIGE", "SUR CE"),
    ("Faits", "Discussion"),
]
CANADIAN_HEADINGS = [("II. Contexte", "III. Analyse"), ("Les faits", "Questions en litige")]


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
        scores.append(doc.spans["facts"].attrs["confidence"])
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


def each_right(scorer, cases, ranges):
    return [scorer["score"]([c], [r])["end_within_1"] for c, r in zip(cases, ranges, strict=True)]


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
        right += each_right(scorer, cases, ranges)
        all_scores += scores
    results["confidence"] = {group: reliability(*pair) for group, pair in judged.items()}

    def french_figures(retype=str):
        return {
            name: scorer["score"](sets[name], predict(nlp, sets[name], retype)[0])["end_within_1"]
            for name in FRENCH
        }

    results["retyped"] = {form: french_figures(retype) for form, retype in RETYPED.items()}
    segmenter = nlp.get_pipe("factseg_segmenter")
    own, segmenter.decoder = segmenter.decoder, build_purity_decoder(1.0, pull_back=True)
    results["purity"] = french_figures()
    segmenter.decoder = own
    return results


def with_headings(nlp, bench, names, pairs):
    """Test decisions given back a facts and an analysis heading, where they were removed."""
    scorer = runpy.run_path(str(bench / "score.py"))
    cases = []
    for name in names:
        for number, case in enumerate(scorer["read"](bench / f"{name}.jsonl.xz")):
            text, (start, end) = case["text"], case["facts"]
            opening, closing = (f"\n{heading}\n" for heading in pairs[number % len(pairs)])
            headed = text[:start] + opening + text[start:end] + closing + text[end:]
            cases.append(case | {"text": headed, "facts": [start, end + len(opening)]})
    ranges, scores = predict(nlp, cases)
    return reliability(each_right(scorer, cases, ranges), scores)


def cut_off(nlp, bench):
    """Test decisions that stop in the middle of their facts, where no cut can be right."""
    read = runpy.run_path(str(bench / "score.py"))["read"]
    cases = [case for name in (*FRENCH, "canada") for case in read(bench / f"{name}.jsonl.xz")]
    docs = list(nlp.pipe(case["text"][: sum(case["facts"]) // 2] for case in cases))
    endings = [
        {span.label_ for span in doc.spans["sections"]} & {"RULING", "ANNEX"} for doc in docs
    ]
    return {
        "decisions": len(docs),
        "sure": sum(doc.spans["facts"].attrs["confidence"] >= SURE_SCORE for doc in docs),
        "with_ruling_or_annex": sum(map(bool, endings)),
    }


def contents(nlp, bench):
    sys.path.insert(0, str(bench))
    scorer = runpy.run_path(str(bench / "score_roles.py"))
    sets = {name: scorer["read"](bench / f"roles/{name}.jsonl.xz") for name in ("france", "canada")}
    return {
        name: scorer["score_roles"](cases, nlp.pipe(case["text"] for case in cases))
        for name, cases in sets.items()
    }


def quebec(nlp):
    stored = read_stored_labels([ROOT / "assets/labels"])
    headed = collect([ROOT / "assets/quebec/dev"], stored=stored).texts
    texts = [text.without_headings() for text in headed]
    comparisons = compare_texts(nlp, texts)
    return {
        **summarise(comparisons),
        "with_headings": summarise(compare_texts(nlp, headed))["end_within_1"],
        "confidence": reliability(
            [c.ends_within(1) for c in comparisons], [c.score or 0 for c in comparisons]
        ),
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
    nlp, bench = spacy.load(args.model), args.data / "bench"
    results = fixed_sets(nlp, bench) | {
        "contents": contents(nlp, bench),
        "with_headings": {
            "French": with_headings(nlp, bench, FRENCH[:3], FRENCH_HEADINGS),
            "canada": with_headings(nlp, bench, ["canada"], CANADIAN_HEADINGS),
        },
        "cut_off": cut_off(nlp, bench),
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
