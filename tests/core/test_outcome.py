"""The facts hold what happened, and never the court's answer."""

import re

import pytest

from spacy_factseg.labels import ROLES

OVERVIEW = (
    "APERÇU\n[1] La locatrice veut mettre fin au bail.\n"
    "[2] Pour les raisons exposées plus loin, le Tribunal accueille sa demande.\nCONTEXTE\n"
)


def sections(doc):
    return {span.label_: span.text for span in doc.spans["sections"]}


def test_each_sentence_of_the_body_has_a_role_and_a_score(nlp, sample):
    doc = nlp(sample.text)
    roles = doc.spans["roles"]
    assert [span.label_ for span in roles] == [
        *("ARGUMENT", "FACTS", "FACTS", "FACTS", "STATUTE", "RATIO", "RULING_PRESENT")
    ]
    assert len(roles.attrs["scores"]) == len(roles)
    assert all(1 / len(ROLES) < score <= 1 for score in roles.attrs["scores"])


def test_an_announced_outcome_is_an_overview(nlp, sample):
    doc = nlp(sample.header + OVERVIEW + sample.facts + sample.analysis + sample.ruling)
    assert "accueille" in sections(doc)["OVERVIEW"]
    assert doc.spans["facts"][0].text.removeprefix("CONTEXTE\n") == sample.facts.strip()


def test_a_facts_heading_opens_the_facts_however_much_precedes_it(nlp, sample):
    account = "CONTEXTE\n[7] Le bail a été signé en mai 2019, pour un loyer de 700 $.\n"
    text = sample.header + sample.facts + sample.analysis + account + "ANALYSE\n" + sample.analysis
    doc = nlp(text + sample.ruling)
    assert doc.spans["facts"][0].text.endswith(account.strip())


def test_the_account_goes_on_after_a_joinder(nlp, sample):
    joinder = "Conformément à l'article 57, le Tribunal ordonne la réunion des deux demandes.\n\n"
    doc = nlp(sample.text.replace("[2]", f"{joinder}[2]"))
    assert doc.spans["facts"][0].text.endswith("perdu son emploi.")


def test_no_outcome_is_ever_offered_as_facts(nlp, starter_texts):
    announced = [text.replace("[2]", "La demande est rejetée. [2]") for text in starter_texts]
    for doc in nlp.pipe(starter_texts + announced):
        assert len(doc.spans["facts"]) <= 1
        offered = [*doc.spans["facts"], *doc.spans["facts_resumed"]]
        outcomes = [span for span in doc.spans["roles"] if span.label_ == "RULING_PRESENT"]
        assert outcomes
        assert not any(f.start <= o.start < f.end for f in offered for o in outcomes)


def test_orders_leave_out_a_dissent_and_an_annex(nlp, sample):
    orders = "ORDONNANCE\nLA COUR ORDONNE que la demande soit rejetée, avec dépens.\n"
    dissent = "OPINION DISSIDENTE\nJe ne peux me rallier à mes collègues sur ce point.\n"
    annex = "ANNEXE\n12. Le locateur remet au locataire un exemplaire du bail.\n"
    found = sections(nlp(sample.header + sample.facts + sample.analysis + orders + dissent + annex))
    assert [found[label] for label in ("RULING", "DISSENT", "ANNEX")] == [
        part.strip() for part in (orders, dissent, annex)
    ]


def test_a_bare_order_has_no_facts_and_a_confidence(nlp):
    doc = nlp(
        "TRIBUNAL DE GRANDE INSTANCE DE LYON\nRG 14/01234\nORDONNANCE\n"
        "Vu l'article 381 du code de procédure civile ;\nPAR CES MOTIFS\n"
        "Ordonnons la radiation de l'affaire du rôle.\nLe greffier\nLe juge"
    )
    assert not doc.spans["facts"]
    assert "radiation" in sections(doc)["RULING"]
    assert 0.5 < doc.spans["facts"].attrs["confidence"] <= 1


def test_a_text_that_stops_in_its_facts_is_unsure_and_has_no_ending(nlp, sample):
    doc = nlp(sample.header + sample.facts[:-30])
    assert list(sections(doc)) == ["HEADER", "FACTS"]
    assert doc.spans["facts"].attrs["confidence"] < 0.6


@pytest.mark.parametrize(
    ("name", "section", "paragraphs"),
    [
        ("quebec-overview", "FACTS", "345"),
        ("quebec-joinder", "FACTS", "123456"),
        ("quebec-narrative-reasoning", "FACTS", "12"),
        ("truncated", "ANALYSIS", ""),
        ("dissent", "RULING", "6"),
        ("dissent", "DISSENT", "789"),
        ("news-item", "FACTS", None),
        ("party-brief", "FACTS", None),
    ],
)
def test_known_faults(nlp, shared, name, section, paragraphs):
    found = sections(nlp((shared / f"faults/{name}.txt").read_text("utf-8")))
    if paragraphs:
        assert "".join(re.findall(r"\[(\d)\]", found[section])) == paragraphs
    else:
        assert section not in found
