"""From a decision's roles and main account to its sections."""

import json

import pytest

from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.labelling.stored import read_stored_labels, text_key
from spacy_factseg.errors import FactsegError

LINES = {
    "N": "Cour d'appel de Nulle-Part",
    "F": "Le locataire a quitté le logement en mai, sans payer le loyer.",
    "A": "Le bailleur demande une somme de mille euros, avec les intérêts.",
    "R": "La cour estime que la dette est établie par les pièces.",
    "D": "La cour condamne le locataire à payer cette somme.",
    "M": "MOTIFS",
}
NAMES = {"F": "FACTS", "A": "ARGUMENT", "R": "RATIO", "D": "RULING_PRESENT"}


@pytest.mark.parametrize(
    ("letters", "account", "expected"),
    [
        ("NFARD", (1, 3), "HEADER FACTS FACTS ANALYSIS RULING"),
        ("NADFFRD", (3, 5), "HEADER OVERVIEW OVERVIEW FACTS FACTS ANALYSIS RULING"),
        ("NFMFRD", (1, 4), "HEADER FACTS ANALYSIS ANALYSIS ANALYSIS RULING"),
        ("NFDMRD", (1, 2), "HEADER FACTS ANALYSIS ANALYSIS ANALYSIS RULING"),
        ("NDFR", (2, 3), "HEADER OVERVIEW FACTS ANALYSIS"),
        ("ND", None, "HEADER RULING"),
    ],
)
def test_sections_follow_the_account_and_the_courts_heading(letters, account, expected, tmp_path):
    lines = [f"{LINES[letter]}\n" for letter in letters]
    text, at = "".join(lines), [len("".join(lines[:i])) for i in range(len(lines) + 1)]
    roles = [[NAMES[x], at[i], at[i + 1]] for i, x in enumerate(letters) if x in NAMES]
    row = {
        "sha256": text_key(text),
        "roles": roles,
        "account": account and [at[i] for i in account],
    }
    (tmp_path / "labels.jsonl").write_text(json.dumps(row))
    (tmp_path / "decision.txt").write_text(text, "utf-8", newline="")
    stored = read_stored_labels([tmp_path / "labels.jsonl"])
    (labelled,) = collect([tmp_path / "decision.txt"], stored=stored).texts
    found = [
        "|".join(p.label for p in labelled.parts if p.start <= start + 3 < p.end).removesuffix(
            "|FACTS_RESUMED"
        )
        for start in at[:-1]
    ]
    assert found == expected.split()


def test_unknown_roles_are_named(tmp_path):
    row = {"text": LINES["F"], "roles": [{"start": 0, "end": 9, "label": "STORY"}]}
    (tmp_path / "row.jsonl").write_text(json.dumps(row))
    with pytest.raises(FactsegError, match="STORY"):
        collect([tmp_path / "row.jsonl"])


def test_every_model_written_decision_has_roles(root):
    stored = read_stored_labels([root / "assets/labels"])
    folders = [root / "assets" / name for name in ("starter", "quebec", "canada")]
    assert all(text.roles for text in collect(folders, stored=stored).texts)


def test_judilibres_zones_are_labels(tmp_path):
    text = "".join(f"{LINES[letter]}\n" for letter in "NFRD")
    at = [text.index(LINES[letter]) for letter in "NFRD"] + [len(text) + 1]
    names = ("introduction", "expose", "motivations", "dispositif")
    zones = {name: [{"start": at[i], "end": at[i + 1]}] for i, name in enumerate(names)}
    (tmp_path / "row.jsonl").write_text(
        json.dumps({"text": text, "zones": zones | {"moyens": None}})
    )
    (labelled,) = collect([tmp_path / "row.jsonl"]).texts
    assert ("FACTS", at[1], at[2]) in labelled.parts
    assert ("RULING", at[3], len(text)) in labelled.parts
