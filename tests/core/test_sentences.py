import pickle
import textwrap

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_factseg import sentence_probabilities

FAST_TOKENS = {"nlp": {"tokenizer": {"@tokenizers": "spacy_factseg.FrenchTokenizer.v1"}}}
PIECES = [
    "M.",
    "art.",
    "[2]",
    "Le",
    "bail",
    ".",
    ";",
    "»",
    "«",
    "1.",
    "que",
    "X...",
    "MOTIFS",
    " ",
    "\n",
    "\r\n",
]
legal_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


def splitter(config=FAST_TOKENS, **settings):
    nlp = spacy.blank("fr", config=config)
    nlp.add_pipe("factseg_sentencizer", config=settings)
    return nlp


@pytest.fixture(scope="module")
def ours():
    return splitter()


@pytest.fixture(scope="module")
def stock():
    return splitter({})


def sentences(doc):
    return [sentence.text.strip() for sentence in doc.sents]


# "|" marks each boundary.
@pytest.mark.parametrize("tokenizer", ["ours", "stock"])
@pytest.mark.parametrize(
    "marked",
    [
        "Selon l'art. 1971 C.c.Q., le bail est résilié. |Il doit partir.",
        "Le recours découle de l'art. 1863 C.c.Q. |La locataire le conteste.",
        "M. Le Goff cite Cass. Civ. 3e, 4 janv. 2020. |Elle répond.",
        "Dans Tremblay c. La Capitale, la cour a tranché. |Voilà.",
        "[1] La demande est déposée. |[2] Elle est amendée.",
        "Il a signé le bail[2]. |Il est parti.",
        "Attendu que le bail est écrit ; |que le loyer est dû ; |Attendu qu'il est parti ;",
        "Vu le bail, |Vu l'avis, |Attendu qu'il est parti, vu que rien n'est payé,",
        "Il réclame le loyer ; le solde ; les frais.",
        "LES FAITS\n|Le locataire est parti",
        "première partie\n\n|seconde partie",
        "M. [X] habite [Adresse 7] à [Localité 2]. |Mme [Y] aussi.",
        "Il écrit : «\u00a0Je pars.\u00a0» |Elle refuse.",
        "1. Selon l'arrêt, il est parti.\n|2. Il est revenu.",
        "[4]\nLe loyer est dû.",
        "M. X... Dupont a payé 8. 000 euros à J. Martin.",
        "Le loyer a été versé à M. X... |Il le nie.",
        "Le locataire a quitté\nle logement en mai.",
        "Il réclame 800 euros |MOTIFS DE LA DÉCISION |Le bail est écrit.",
        "Il conclut au rejet. |SUR CE, LA COUR, |Attendu que le bail est écrit ;",
        "Il conclut au rejet. |II - DISCUSSION : |1. Le bail est écrit.",
        "Il a écrit SUR CE papier que PAR CES MOTIFS Paul partait.",
    ],
)
def test_boundaries(request, tokenizer, marked):
    doc = request.getfixturevalue(tokenizer)(marked.replace("|", ""))
    assert sentences(doc) == [part.strip() for part in marked.split("|")]


def test_wrapped_lines_are_not_sentences(ours, sample):
    body = sample.facts + sample.analysis
    wrapped = "\n".join(textwrap.fill(line, 50) for line in body.split("\n"))
    assert [" ".join(s.split()) for s in sentences(ours(wrapped))] == sentences(ours(body))


def test_users_abbreviations_are_used_and_saved(ours, tmp_path):
    text = "Voir Rép. Dalloz sur ce point."
    assert len(sentences(ours(text))) == 2
    splitter(abbreviations=["Rép."]).to_disk(tmp_path)
    assert sentences(spacy.load(tmp_path)(text)) == [text]


def test_boundaries_already_set_are_kept(ours):
    doc = ours.make_doc("Il part demain. Elle reste ici")
    doc[2].is_sent_start, doc[4].is_sent_start = True, False
    assert sentences(ours(doc)) == ["Il part", "demain. Elle reste ici"]


@given(st.lists(legal_text, max_size=5))
def test_sentences_cover_the_text_whatever_the_batch(ours, texts):
    for text, doc in zip(texts, ours.pipe(texts), strict=True):
        assert "".join(sentence.text_with_ws for sentence in doc.sents) == text
        assert sentences(doc) == sentences(ours(text))
        assert all(sentences(doc)) or not text.strip()


def test_tokens_are_ordinary_french_tokens(ours):
    text = "Aujourd'hui, M. Roy (l'ami) paie-t-il 1 250,50 $ le 3 janv. 2020, etc. ?"
    expected = "Aujourd'hui , M. Roy ( l' ami ) paie -t -il 1 250,50 $ le 3 janv. 2020 , etc. ?"
    assert [token.text for token in ours(text)] == expected.split()


def test_tokens_agree_with_the_stock_tokenizer(ours, stock, starter_texts):
    text = "\n".join(starter_texts)
    theirs, mine = ({(t.idx, t.text) for t in nlp.make_doc(text)} for nlp in (stock, ours))
    assert len(theirs & mine) / len(theirs) > 0.98


@given(st.text(min_size=1, max_size=8) | st.from_regex(r"[A-Zé]?[a-zé.:@]{3,9}", fullmatch=True))
def test_lexical_attributes_are_the_stock_ones(ours, stock, word):
    def attributes(nlp):
        return {attr: getter(word) for attr, getter in nlp.vocab.lex_attr_getters.items()}

    assert attributes(ours) == attributes(stock)


def test_a_rule_of_dashes_is_one_token(ours):
    assert len(ours("-" * 100_000 + " " + "." * 100_000)) == 2


def test_the_tokenizer_keeps_its_cache_size(ours, tmp_path):
    ours.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path).tokenizer, pickle.loads(pickle.dumps(ours.tokenizer))):
        assert copy.max_cache_size == ours.tokenizer.max_cache_size > 10_000
        assert [token.text for token in copy("l'ami")] == ["l'", "ami"]


def test_past_the_limit_neighbouring_sentences_are_read_as_one(nlp):
    text = "Oui.\n" * 50_001
    rows = sentence_probabilities(nlp(text), "FACTS")
    assert len(rows) == 25_001
    assert " ".join(text[start:end] for start, end, _ in rows).split() == text.split()
