import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_factseg.corpus.augment.variation import build_variation
from spacy_factseg.corpus.collection import collect
from spacy_factseg.corpus.docbin import read_texts
from spacy_factseg.corpus.labelled import Edit, LabelledText
from spacy_factseg.corpus.labelling.miner import Unminable, mine
from spacy_factseg.errors import FactsegError
from spacy_factseg.labels import Part
from spacy_factseg.lang.headings import HeadingFinder

find_headings = HeadingFinder()


def mined(text):
    return mine("id", text, list(find_headings(text)))


def sure_facts(labelled):
    """The text that can only be facts."""
    (facts,) = [part for part in labelled.parts if part.label == "FACTS"]
    start = max(part.end for part in labelled.parts if part.label == "HEADER")
    return labelled.text[start : facts.end].strip()


@pytest.mark.parametrize(
    ("facts", "analysis"),
    [
        ("FAITS ET PROCÉDURE\n", "MOTIFS DE LA DÉCISION\n"),
        ("E X P O S É   D U   L I T I G E\n", "M O T I F S  D E  L ' A R R Ê T\n"),
        ("I - Faits, procédure et prétentions des parties :\n", "II - SUR CE, LA COUR,\n"),
        ("Faits et procédure\r\n", "Examen des moyens\r\n"),
        ("LE CONTEXTE\n", "QUESTIONS EN LITIGES\n"),
        ("FAITS, PREUVE ET PRÉTENTIONS\n", "ANALYSE ET DÉCISION\n"),
        ("APERÇU DES FAITS ET PRÉTENTIONS DES PARTIES\n", "DROIT ET ANALYSE\n"),
        ("FAITS\n", "DÉCISION\n"),
        ("Les faits pertinents à cette affaire sont les suivants: ", "Questions en litige: "),
        ("Aperçu ", "Question en litige "),
        ("II. LES FAITS ", "III. L’ANALYSE "),
        ("Expose\u0301 des faits\n", "DISCUSSION : "),
    ],
)
def test_headings_of_france_quebec_and_canada(sample, facts, analysis):
    labelled = mined(sample.headed(facts, analysis)).without_headings()
    assert sure_facts(labelled) == sample.facts.strip()
    assert labelled.text.startswith(sample.header + sample.facts + sample.analysis)


@pytest.mark.parametrize("heading", ["MOTIFS DE L'ARRÊT\n", "SUR CE, LA COUR, ", "DISCUSSION : "])
@pytest.mark.parametrize("opening", ["", "L'avis est nul. ", "À ce jour, rien n'est payé. "])
def test_a_heading_that_lost_its_line_break(sample, heading, opening):
    facts = sample.facts.rstrip() + " "
    text = f"{sample.header}LES FAITS\n{facts}{heading}{opening}{sample.analysis}"
    labelled = mined(text).without_headings()
    assert sure_facts(labelled) == facts.strip()
    assert labelled.text.endswith(facts + opening + sample.analysis)


def test_capitals_that_run_on_are_no_heading(sample):
    with pytest.raises(Unminable):
        mined(sample.facts + "Il a refusé. SUR CE point, il se tait. AUX MOTIFS QUE Paul part.")


def test_an_analysis_heading_alone_labels_the_end(sample):
    labelled = mined(sample.headed(facts=""))
    assert sure_facts(labelled).startswith("[3]")
    assert Part("FACTS", 0, len(sample.header + sample.facts)) in labelled.parts


def test_a_table_of_contents_is_skipped(sample):
    contents = (
        "I. LES FAITS\nA. Ce que la locatrice a demandé au locataire.\nII. ANALYSE\n"
        + "Suite\n" * 25
    )
    labelled = mined(contents + sample.headed("I. LES FAITS\n", "II. ANALYSE\n") + sample.analysis)
    assert sure_facts(labelled) == f"I. LES FAITS\n{sample.facts}".strip()


@pytest.mark.parametrize(
    ("facts", "analysis", "reason"),
    [
        ("FAITS\n", "", "no analysis heading"),
        ("FAITS\n", "Les motifs invoqués sont sérieux.\n", "no analysis heading"),
        ("ANALYSE\n", "CONTEXTE\n", "facts heading after"),
    ],
)
def test_reasons_for_leaving_out(sample, facts, analysis, reason):
    with pytest.raises(Unminable, match=reason):
        mined(sample.headed(facts, analysis))


LINES = [
    "FAITS",
    "MOTIFS",
    "Aperçu [1] Il a signé le bail hier soir.",
    "PAR CES MOTIFS",
    "Annexe",
    "",
    "Le locataire a quitté le logement en mai.",
    "Question en litige",
]


@given(
    st.lists(st.sampled_from(LINES) | st.text(max_size=12), max_size=14).map("\n".join),
    st.integers(),
)
def test_any_text_is_mined_whole_or_refused(text, seed):
    try:
        labelled = mined(text)
    except Unminable:
        return
    for version in (labelled, build_variation(shorten=1.0)(labelled, random.Random(seed))):
        covered = {i for _, start, end in version.parts for i in range(start, end)}
        assert covered == set(range(len(version.text)))
        assert [part.label for part in version.parts].count("FACTS") == 1


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 5)), max_size=4))
def test_labels_follow_their_characters_through_deletions(cuts):
    labelled = LabelledText("", "a" * 10 + "b" * 15, (Part("a", 0, 10), Part("b", 10, 25)))
    edited = labelled.edited(Edit(start, start + length) for start, length in cuts)
    assert "".join(label * (end - start) for label, start, end in edited.parts) == edited.text


def test_the_corpus_is_deduplicated_split_and_reported(factseg, starter_texts, sample, tmp_path):
    folder = tmp_path / "mes décisions"
    folder.mkdir()
    texts = [
        *starter_texts[:20],
        starter_texts[0].upper(),
        starter_texts[1] + "\nCopie",
        sample.text,
    ]
    with gzip.open(folder / "all.jsonl.gz", "wt", encoding="utf-8") as stream:
        stream.writelines(json.dumps({"text": text}) + "\n" for text in texts)
    assert factseg("mine", folder, "-o", tmp_path / "out").exit_code == 0

    report = json.loads((tmp_path / "out/report.json").read_text("utf-8"))
    assert report["splits"] == {"train": 15, "dev": 2, "test": 3}
    assert report["left_out"]["duplicate"] >= 1
    assert sum(report["left_out"].values()) == 3
    for split, has_headings in (("train", True), ("test", False)):
        for labelled in read_texts(tmp_path / f"out/{split}.spacy"):
            kinds = {heading.label for heading in find_headings(labelled.text)}
            assert bool(kinds & {"facts", "analysis"}) == has_headings


def test_users_can_name_their_headings(sample, tmp_path):
    for number in range(2):
        text = sample.headed("RÉCIT\n", "APPRÉCIATION\n") + f"Dossier {number}"
        (tmp_path / f"{number}.txt").write_text(text, "utf-8")
    with pytest.raises(FactsegError, match="2 APPRÉCIATION"):
        collect([tmp_path])
    named = HeadingFinder({"facts": ["Récit"], "analysis": ["Appréciation"]})
    assert (
        sure_facts(collect([tmp_path], named).texts[0].without_headings()) == sample.facts.strip()
    )


def test_a_correction_prevails_over_the_original_and_its_stale_sections(sample, tmp_path):
    text = sample.headed()
    (tmp_path / "a.txt").write_text(text, "utf-8")
    start, end = text.index("[2]"), text.index("[3]")
    row = {
        "text": text,
        "facts": [{"start": start, "end": end}],
        "sections": [{"label": "FACTS", "start": 0, "end": len(text)}],
    }
    (tmp_path / "corrections.jsonl").write_text(json.dumps(row))
    (labelled,) = collect([tmp_path]).texts
    assert sure_facts(labelled) == text[start:end].strip()


def test_offsets_outside_the_text_are_named(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "x7", "text": "Bref.", "facts": [0, 99]}))
    with pytest.raises(FactsegError, match=r"x7.*offsets within the text"):
        collect([tmp_path])


@pytest.mark.parametrize(
    ("name", "message"), [("absent", "does not exist"), ("", "No decision was found")]
)
def test_a_missing_or_empty_corpus_stops_the_workflow(factseg, tmp_path, name, message):
    result = factseg("mine", tmp_path / name, "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert message in result.output
    assert not (tmp_path / "out").exists()
