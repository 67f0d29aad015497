"""The files of ../shared/faults that were once misread."""

import pytest

from spacy_factseg.errors import FactsegError
from spacy_factseg.formats import read_decisions

LAST_LINE, RULING = "14 juin 2022", "l'expulsion du locataire."


@pytest.fixture
def fault(shared):
    return lambda name, **options: list(read_decisions(shared / "faults" / name, **options))


@pytest.mark.parametrize(
    "name, parts",
    [
        ("picture.rtf", ["[1]", "[2]", LAST_LINE]),
        ("hidden.rtf", ["Le locataire paie."]),
        ("mac.rtf", ["Le défendeur a été condamné à payer."]),
        ("footnote-call.pdf", ["juillet 2021.", "mars 2022."]),
        ("rotated.pdf", ["CONTEXTE", "[1]", "[2]", "[10]"]),
        ("soft-hyphen.pdf", ["l'habitation,", "réparations"]),
        ("altchunk.docx", ["fictive", "[1]", LAST_LINE]),
        ("deleted-number.docx", ["1. Premier.\n2. Second."]),
        ("administrative.xml", ["[1]", LAST_LINE]),
        ("decisia.html", ["[1]", LAST_LINE]),
        ("canlii.html", ["Roy c. Côté", "Tremblay c. Roy", LAST_LINE]),
        *[
            (n, ["[1]", RULING])
            for n in ("table.xlsx", "decision.odt", "decision.doc", "message.eml")
        ],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_texts(fault, name, parts):
    (decision,) = fault(name)
    places = [decision.text.index(part) for part in parts]
    assert places == sorted(places)


def test_rows_and_fields(fault):
    assert fault("empty-page.json") == []
    assert fault("jade.xml")[0].fields["number"] == "490536"
    assert [d.id for d in fault("names.zip")] == ["décision", "décision2"]
    assert [d.id for d in fault("excel-unicode.txt")] == ["a", "b"]
    assert RULING in fault("nested.json", text_field="decision.text")[0].text
    assert len({tuple(d.text.split()) for d in fault("markup-in-field.jsonl")}) == 1


@pytest.mark.parametrize(
    "name, cause", [("letterhead-scan.pdf", "page 2.*--ocr"), ("cut-at-header.tar", "cut short")]
)
def test_failures(fault, name, cause):
    with pytest.raises(FactsegError, match=cause):
        fault(name)


@pytest.mark.pipeline
def test_markup_does_not_change_the_facts(fault, nlp):
    docs = nlp.pipe(d.text for d in fault("markup-in-field.jsonl"))
    (facts,) = {tuple(" ".join(span.text for span in doc.spans["facts"]).split()) for doc in docs}
    assert facts
