import json
import pickle
import re
import subprocess
import sys
import textwrap
import unicodedata
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_factseg.errors import FactsegError
from spacy_factseg.pipeline import sentence_probabilities

GROUPS = ("facts", "sections", "facts_resumed", "roles")


def spans(doc):
    return [[(s.label_, s.start_char, s.end_char) for s in doc.spans[key]] for key in GROUPS]


@pytest.fixture(scope="module")
def expected(nlp, starter_texts):
    return [spans(nlp(text)) for text in starter_texts]


def test_the_facts_of_a_decision_without_headings(nlp, sample):
    doc = nlp(sample.text)
    assert doc.text == sample.text
    assert [(s.label_, s.text) for s in doc.spans["facts"]] == [("FACTS", sample.facts.strip())]
    assert [(s.label_, s.text) for s in doc.spans["sections"]] == [
        (label, getattr(sample, label.lower()).strip())
        for label in ("HEADER", "FACTS", "ANALYSIS", "RULING")
    ]
    (score,) = doc.spans["facts"].attrs["scores"]
    assert 0.5 < score < 1


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: " ".join(text.split()),
        lambda text: "\n".join(textwrap.fill(line, 70) for line in text.split("\n")),
        lambda text: text.replace("'", "’"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_typography_does_not_move_the_facts(nlp, sample, retype):
    doc = nlp(retype(sample.text))
    (facts,) = doc.spans["facts"]
    assert facts.text.split() == retype(sample.facts).split()


def test_an_analysis_heading_prevails_over_the_wording(nlp, sample):
    doc = nlp(sample.text.replace("[3]", "MOTIFS DE LA DÉCISION\n[3]"))
    assert doc.spans["facts"][0].text.endswith("de chaque mois.")
    doc = nlp(sample.text.replace("[5]", "II. Analyse :\n[5]"))
    assert doc.spans["facts"][0].text.endswith("trois semaines.")
    doc = nlp(" ".join(sample.text.replace("[3]", "SUR CE, LE TRIBUNAL").split()))
    assert doc.spans["facts"][0].text.endswith("de chaque mois.")


def test_resumed_testimony_has_its_own_group(nlp, root):
    lines = (root / "assets/quebec/dev/writer-d.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    hits = found = 0
    for row, doc in zip(rows, nlp.pipe(row["text"] for row in rows), strict=True):
        for span in doc.spans["facts_resumed"]:
            assert span.start >= doc.spans["facts"][0].end
            found += 1
            hits += any(
                r["start"] < span.end_char and span.start_char < r["end"]
                for r in row["facts_resumed"]
            )
    assert hits >= 10
    assert hits / found > 0.7


RECIPE = (
    "Tarte aux poireaux\n\nÉmincez trois poireaux et faites-les fondre dans le beurre. Battez les "
    "œufs avec la crème. Versez sur la pâte, puis enfournez trente minutes. Servez tiède."
)
STATUTE = (
    "Article 1\nTout propriétaire d'un chien doit le déclarer à la mairie.\n\nArticle 2\nLa "
    "déclaration est faite par écrit. Elle indique la race de l'animal.\n\nArticle 3\nLe présent "
    "règlement entre en vigueur le jour de sa publication."
)


@pytest.mark.parametrize(
    "text", ["", " \n\t", "Le locateur demande la résiliation du bail.", RECIPE, STATUTE]
)
def test_text_without_a_case_has_no_facts(nlp, text):
    doc = nlp(text)
    assert list(doc.spans["facts"]) == list(doc.spans["facts_resumed"]) == []
    assert doc.spans["facts"].attrs["scores"] == []


def test_two_million_characters(nlp, sample):
    text = sample.header + sample.facts + sample.analysis * 9000 + sample.ruling
    assert len(text) > 2_000_000
    doc = nlp(text)
    assert doc.spans["facts"][0].text == sample.facts.strip()


def test_a_result_does_not_depend_on_its_batch(nlp, starter_texts, expected):
    docs = list(nlp.pipe(["", *starter_texts, " ", starter_texts[0] * 9]))[1:-2]
    assert [spans(doc) for doc in docs] == expected
    alone = nlp(starter_texts[3])
    assert np.allclose(
        *(sentence_probabilities(doc, "FACTS") for doc in (alone, docs[3])), atol=1e-4
    )
    assert alone.spans["facts"].attrs["scores"] == pytest.approx(
        docs[3].spans["facts"].attrs["scores"], abs=1e-3
    )


def test_saved_pipelines_give_the_same_spans(nlp, starter_texts, expected, tmp_path):
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes):
        docs = list(copy.pipe(starter_texts))
        assert [spans(doc) for doc in docs] == expected
        assert docs[0].spans["facts"].attrs["scores"] == pytest.approx(
            nlp(starter_texts[0]).spans["facts"].attrs["scores"], abs=1e-3
        )


@pytest.mark.parametrize("user_data", [False, True])
def test_docbin_keeps_spans_and_scores(nlp, starter_texts, expected, user_data):
    docs = list(nlp.pipe(starter_texts))
    data = DocBin(docs=docs, store_user_data=user_data).to_bytes()
    loaded = list(DocBin(store_user_data=user_data).from_bytes(data).get_docs(Vocab()))
    assert [spans(doc) for doc in loaded] == expected
    assert list(loaded[0].spans["facts"].attrs["scores"]) == docs[0].spans["facts"].attrs["scores"]


WORKERS = """
import json, multiprocessing, sys
import spacy, torch

if __name__ == "__main__":
    torch.set_num_threads(2)
    torch.rand(900, 900) @ torch.rand(900, 900)
    nlp, texts, results = spacy.load("fr_factseg"), json.load(sys.stdin), []
    for method in multiprocessing.get_all_start_methods()[:2]:
        multiprocessing.set_start_method(method, force=True)
        docs = nlp.pipe(texts, n_process=2, batch_size=4)
        results.append([[(s.start_char, s.end_char) for s in d.spans["sections"]] for d in docs])
    print(json.dumps(results))
"""


def test_forked_and_spawned_workers(starter_texts, expected, tmp_path):
    (script := tmp_path / "workers.py").write_text(WORKERS)
    run = subprocess.run(
        [sys.executable, script],
        input=json.dumps(starter_texts),
        capture_output=True,
        text=True,
        timeout=240,
    )
    sections = [[[start, end] for _, start, end in groups[1]] for groups in expected]
    assert json.loads(run.stdout) == [sections, sections], run.stderr


@pytest.mark.parametrize("merge_at", range(4))
def test_sourced_into_a_pipeline_that_merges_entities(nlp, sample, merge_at):
    host = spacy.blank("fr")
    phrases = ("Bureau de Laval", "1er juillet 2021", "Le Tribunal", "900 $")
    host.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": p} for p in phrases])
    for position, name in enumerate(nlp.pipe_names):
        if position == merge_at:
            host.add_pipe("merge_entities")
        host.add_pipe(name, source=nlp)
    doc = host(sample.text)
    assert "1er juillet 2021" in [token.text for token in doc]
    assert doc.spans["facts"][0].text == sample.facts.strip()


@pytest.mark.parametrize("name", ["sentencizer", "senter", "parser"])
def test_the_hosts_sentences_neither_move_the_facts_nor_are_moved(
    nlp, starter_texts, expected, name
):
    host = spacy.blank("fr", config={"nlp": {"tokenizer": nlp.config["nlp"]["tokenizer"]}})
    pipe = host.add_pipe(name)
    if name == "parser":
        pipe.add_label("dep")
    host.initialize()
    texts = starter_texts[:6]
    own = [[sentence.start for sentence in doc.sents] for doc in host.pipe(texts)]
    for component in nlp.pipe_names:
        host.add_pipe(component, source=nlp)
    docs = list(host.pipe(texts))
    assert [spans(doc) for doc in docs] == expected[:6]
    assert [[sentence.start for sentence in doc.sents] for doc in docs] == own


def test_threads_can_share_a_pipeline(nlp, starter_texts, expected):
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda text: spans(nlp(text)), starter_texts * 8))
    assert found == expected * 8


def test_docs_join_without_warnings_and_keep_no_vectors(nlp, starter_texts):
    docs = list(nlp.pipe(starter_texts[:2]))
    with warnings.catch_warnings(action="error"):
        joined = Doc.from_docs(docs)
    texts = [
        [d.text[a:b] for a, b, _ in sentence_probabilities(d, "FACTS")] for d in (*docs, joined)
    ]
    assert texts[0] + texts[1] == texts[2]
    assert len(pickle.dumps(docs[0].user_data)) < 1000 + 150 * len(texts[0])


def test_the_users_own_data_stays_on_a_doc(nlp, sample):
    doc = nlp.make_doc(sample.text)
    doc.user_data |= {7: "a number", None: "nothing"}
    assert nlp(doc).spans["facts"] and doc.user_data[7] == "a number"


def test_a_memory_zone_keeps_no_words(nlp, sample):
    usual = spans(nlp(sample.text))
    size = len(nlp.vocab.strings)
    for number in range(3):
        with nlp.memory_zone():
            assert spans(nlp(sample.text.replace("Laval", f"Lav{number}l"))) == usual
    assert len(nlp.vocab.strings) == size


def test_english_text_gets_a_hint(nlp, root, sample):
    with pytest.warns(UserWarning, match="en_factseg"):
        nlp((root / "assets/roles/01-tenancy.tsv").read_text("utf-8"))
    with warnings.catch_warnings(action="error"):
        nlp(sample.text + "Voir Bank of Montreal, The Law of Leases.")


def test_the_decoder_is_a_config_choice(sample):
    decoder = {"@misc": "spacy_factseg.PurityDecoder.v1", "gamma": 0.4}
    nlp = spacy.load("fr_factseg", config={"components.factseg_segmenter.decoder": decoder})
    doc = nlp(sample.text)
    assert doc.spans["facts"][0].text.endswith("de chaque mois.")


@pytest.mark.parametrize("missing", ["factseg_sentencizer", "factseg_embedder", "factseg_tagger"])
def test_a_missing_component_is_named(nlp, sample, missing):
    with pytest.raises(FactsegError, match=missing):
        nlp(sample.text, disable=[missing])


def test_imports_point_one_way(root):
    layers = "lang decoding models pipeline formats corpus evaluation extraction training cli"
    rank = {name: number for number, name in enumerate(layers.split())}
    for package, own in rank.items():
        for path in (root / "spacy_factseg" / package).rglob("*.py"):
            dots = "." * len(path.relative_to(root / "spacy_factseg").parts)
            imported = re.findall(rf"from {re.escape(dots)}(\w+)", path.read_text("utf-8"))
            assert [name for name in imported if rank.get(name, 0) > own] == [], path


def test_the_public_names_are_exported():
    import spacy_factseg

    assert spacy_factseg.sentence_probabilities is sentence_probabilities
    assert all(callable(getattr(spacy_factseg, name)) for name in spacy_factseg.__all__)


def test_every_entry_point_resolves_and_is_versioned():
    for entry in distribution("spacy-factseg").entry_points:
        assert callable(entry.load())
        if entry.group not in ("console_scripts", "spacy_factories"):
            assert entry.name.startswith("spacy_factseg.") and entry.name.endswith(".v1")


def test_other_pipelines_and_help_import_next_to_nothing():
    code = (
        "import sys, spacy_factseg.cli; assert not {'spacy', 'torch'} & set(sys.modules); "
        "before = set(sys.modules); import spacy; spacy.blank('xx'); "
        "print(*sorted(m for m in set(sys.modules) - before if m.startswith('spacy_factseg')))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert set(run.stdout.split()) <= {"spacy_factseg.factories", "spacy_factseg.limits"}
