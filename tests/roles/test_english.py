import json
import shutil

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from typer.testing import CliRunner
from weasel.cli.run import project_run

from spacy_factseg.cli import app
from spacy_factseg.evaluation.roles import describe_roles, label_pairs, summarise_roles
from spacy_factseg.labels import ENGLISH_ROLES


def factseg(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def result(doc):
    groups = (doc.spans[key] for key in ("roles", "facts"))
    return [
        (span.start_char, span.end_char, span.label_, pytest.approx(score, abs=1e-4))
        for group in groups
        for span, score in zip(group, group.attrs["scores"], strict=True)
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "He paid Rs. 3,350 under s. 10(2) of the Act.| The rest is due.",
        "Mr. K. L. Mehta relied on Devaram v. Lalchand, (1955) 1 S.C.R. 941.| We do not agree.",
        "P.W. 1 saw it, i.e. the blow.| See Art. 226 and Civil Appeal No. 249 of 1954.",
        "He sued Sarvodaya Mills Ltd.| The suit failed.| Sarvodaya Co. Ltd. appealed.",
        "The answer is no.| We say so.",
        'He said "I will pay."| Then he left.',
        "JUDGMENT\n\n|1. The appellant is a tenant.| 2. He has not paid.",
        "[12] Smith LJ agreed: [2012] QB 265.| [13] So do I.",
    ],
)
def test_sentences(marked, english):
    doc = english(marked.replace("|", ""))
    found = doc.spans["roles"]
    assert [span.text for span in found] == [part.strip() for part in marked.split("|")]


def test_tokens(english):
    doc = english.make_doc("O'Brien's cross-appeal, i.e. Rs. 2,00,000, isn't due....")
    assert (
        " ".join(t.text for t in doc)
        == "O'Brien 's cross - appeal , i.e. Rs . 2,00,000 , isn't due ...."
    )


@given(st.text("Ab1.;[]' \n\t\u00a0é", max_size=60))
def test_any_text_is_kept_and_each_word_has_one_role(english, text):
    doc = english(text)
    assert doc.text == text
    assert "".join("".join(s.text.split()) for s in doc.spans["roles"]) == "".join(text.split())
    assert all(span.label_ in ENGLISH_ROLES and span.text.strip() for span in doc.spans["roles"])


def test_facts_are_the_runs_of_facts_sentences(english, starter):
    doc = english(f"{starter[0].text} {starter[2].text}")
    roles, facts = doc.spans["roles"], doc.spans["facts"]
    assert len(facts) >= 1 and all(0 < score <= 1 for score in facts.attrs["scores"])
    inside = [any(run.start <= span.start < run.end for run in facts) for span in roles]
    assert inside == [span.label_ == "FACTS" for span in roles]
    opens = [now and not before for before, now in zip([False, *inside], inside, strict=False)]
    assert len(facts) == sum(opens)
    assert roles[-1].label_ == "RULING_PRESENT"


def test_batches_workers_and_docbin_change_nothing(english, starter):
    texts = [text.text for text in starter[:3]] + ["", "Appeal allowed."]
    alone = [result(english(text)) for text in texts]
    assert [result(doc) for doc in english.pipe(texts, n_process=2, batch_size=3)] == alone
    stored = DocBin(store_user_data=True, docs=english.pipe(texts)).to_bytes()
    assert [result(doc) for doc in DocBin().from_bytes(stored).get_docs(english.vocab)] == alone


def test_the_package_is_small_and_holds_no_words(english_folder):
    assert sum(path.stat().st_size for path in english_folder.rglob("*")) < 20e6
    assert json.loads((english_folder / "vocab/strings.json").read_text()) == []


def test_extract_takes_it_as_its_model(english, english_folder, starter, tmp_path):
    (file := tmp_path / "judgment.txt").write_text(starter[0].text)
    factseg("extract", file, "--model", english_folder, "-o", tmp_path / "out.jsonl")
    record = json.loads((tmp_path / "out.jsonl").read_text())
    doc = english(starter[0].text)
    expected = doc.spans["roles"]
    assert [role["label"] for role in record["roles"]] == [span.label_ for span in expected]


def test_a_gold_sentence_gets_the_label_that_covers_most_of_it():
    predicted, gold = (spacy.blank("en")("a bbbb c d e") for _ in range(2))
    predicted.spans["roles"] = [predicted.char_span(0, 1, "X"), predicted.char_span(2, 10, "Y")]
    gold.spans["roles"] = [gold.char_span(*s) for s in [(0, 6, "X"), (7, 8, "Y"), (11, 12, "Z")]]
    assert list(label_pairs(predicted, gold)) == [("X", "Y"), ("Y", "Y"), ("Z", "-")]


def test_figures():
    summary = summarise_roles({("A", "A"): 3, ("A", "B"): 1, ("B", "B"): 1, ("B", "C"): 1})
    assert summary["roles_per_type"]["A"] == {"p": 1, "r": 0.75, "f": 6 / 7, "n": 4}
    assert summary["roles_macro_f"] == pytest.approx((6 / 7 + 1 / 2) / 2)
    assert summary["roles_weighted_f"] == pytest.approx((4 * 6 / 7 + 2 / 2) / 6)
    assert describe_roles(summary).splitlines()[-2].split() == ["2", "B", "0", "1", "1"]


def test_evaluate_renames_public_labels_and_refuses_unknown_ones(english_folder, tmp_path):
    (file := tmp_path / "a.txt").write_text(
        "The suit was filed in 1990.\tFAC\nAppeal dismissed.\tRPC"
    )
    figures = json.loads(factseg("evaluate", english_folder, file, "-o", "-").stdout)
    assert set(figures["roles_per_type"]) == {"FACTS", "RULING_PRESENT"}
    assert "Confusion matrix" in factseg("evaluate", english_folder, file).stdout
    file.write_text("Il est parti.\tFAITS")
    assert "none of the labels" in factseg("evaluate", english_folder, file).output


def test_the_workflow_builds_an_english_wheel_and_leaves_the_french_files(
    root, tmp_path, monkeypatch
):
    for folder in ("assets/roles", "configs", "pipelines/en_factseg/en_factseg"):
        shutil.copytree(root / folder, tmp_path / folder)
    shutil.copy(root / "project.yml", tmp_path)

    def in_process(command, capture):
        assert (done := factseg(*command[3:])).exit_code == 0, done.output

    monkeypatch.setattr("weasel.cli.run.run_command", in_process)
    project_run(tmp_path, "roles")
    assert [path.name for path in (tmp_path / "corpus").iterdir()] == ["roles"]
    [wheel] = (tmp_path / "packages").rglob("*.whl")
    assert wheel.name.startswith("en_factseg-")
    assert json.loads((tmp_path / "metrics/roles_small.json").read_text())["roles_acc"] > 0.5
