from collections import Counter

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span
from spacy.training import Example

from spacy_factseg.corpus.augment import inflection
from spacy_factseg.corpus.augment.normalisation import normalised
from spacy_factseg.corpus.labelled import LabelledText
from spacy_factseg.corpus.reader import to_example
from spacy_factseg.errors import FactsegError
from spacy_factseg.labels import Part


@pytest.fixture(scope="module")
def french(lexical_resources):
    return spacy.load(lexical_resources, exclude=["attribute_ruler"])


@pytest.fixture(scope="module")
def plsda(lexical_resources):
    build = spacy.registry.augmenters.get("spacy_factseg.PLSDA.v1")
    return lambda **settings: build(**{"tagger": lexical_resources} | settings)


def copies(augment, nlp, text):
    return [eg.text for eg in augment(nlp, to_example(nlp, LabelledText("", text, ())))][1:]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Prix du logement", {"Prix de l'appartement", "Prix de l'habitation", "Prix du local"}),
        ("Loyer, logement", {"Loyer, appartement", "Loyer, habitation", "Loyer, local"}),
        ("Trois LOGEMENTS.", {"Trois APPARTEMENTS.", "Trois HABITATIONS.", "Trois LOCAUX."}),
        ("Ce logement.", {"Cet appartement.", "Cette habitation.", "Ce local."}),
        ("L’immeuble brûle.", {"La maison brûle."}),
        ("Il va à l'immeuble.", {"Il va à la maison."}),
        ("Pas d'immeuble.", {"Pas de maison."}),
        ("Loyer impayé. Elle veut un loyer.", {"Rente impayé. Elle veut une rente."}),
        ("Voir le loyer., suite", {"Voir le loyer., suite"}),
        ("De grandes pièces.", {"De spacieuses pièces."}),
        ("Il veut louer un sur-loyer.", {"Il veut louer un sur-loyer."}),
    ],
)  # fmt: skip
def test_the_word_with_most_synonyms_is_replaced(plsda, french, text, expected):
    assert {
        copy for seed in range(12) for copy in copies(plsda(seed=seed), french, text)
    } == expected


def test_draws_are_uniform_and_seeded(plsda, french):
    text = " ".join(f"Voici {number} logements." for number in range(300))
    first, second = copies(plsda(factor=3), french, text)
    counts = Counter(word for word in first.split() if word.endswith("."))
    assert len(counts) == 3 and min(counts.values()) > 75
    assert copies(plsda(factor=2), french, text) == [first]
    assert len({first, second, *copies(plsda(seed=1), french, text)}) == 3


@pytest.mark.parametrize("model_written", [True, False])
def test_a_copy_is_model_written_if_its_original_is(plsda, french, model_written):
    original = LabelledText("", "Prix du logement", (), model_written=model_written)
    _, copy = plsda()(french, to_example(french, original))
    assert LabelledText.from_doc(copy.reference).model_written == model_written


SENTENCE = st.sampled_from(
    ["Le logement est petit.", "L'immeuble", "Il paie le\u00a0loyer.", "Rien.", "Les logements"]
)


@given(st.lists(SENTENCE, min_size=1, max_size=6), st.sampled_from(["\n\n", "\r\n\r\n"]))
def test_labels_and_sentences_follow_the_words(plsda, french, sentences, gap):
    text = gap.join(sentences)
    reference = french.make_doc(text)
    starts = [0, *(token.i + 1 for token in reference if token.text == gap)]
    ends = [*(start - 1 for start in starts[1:]), len(reference)]
    for token in reference:
        token.is_sent_start = token.i in starts
    reference.spans["any"] = [
        Span(reference, a, b, f"L{a}") for a, b in zip(starts, ends, strict=True)
    ]
    example = Example(french.make_doc(text), reference)

    original, *others = plsda(factor=3)(french, example)
    assert original is example and reference.text == text and len(others) == 2
    for other in others:
        spans = other.reference.spans["any"]
        assert other.predicted.text == other.reference.text
        assert [span.text for span in spans] == other.text.split(gap)
        assert [span.label_ for span in spans] == [f"L{start}" for start in starts]
        assert [s.start for s in other.reference.sents] == [span.start for span in spans]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"lexicon": "absent"}, "python -m wn download absent"),
        ({"tagger": "fr_absent"}, "python -m spacy download fr_absent"),
        ({"factor": 4}, "2 or 3"),
    ],
)
def test_what_is_missing_is_named(plsda, settings, message):
    with pytest.raises(FactsegError, match=message):
        plsda(**settings)


def test_inflection():
    plurals = {"bail": "baux", "prix": "prix", "mâle adulte": "mâles adultes", "lieu": "lieux"}
    plurals |= {"chef d'état": "chefs d'état", "salle de bain": "salles de bain"}
    assert {lemma: inflection.plural(lemma) for lemma in plurals} == plurals
    feminines = {"civil": "civile", "légal": "légale", "réel": "réelle", "premier": "première"}
    assert {lemma: inflection.feminine(lemma) for lemma in feminines} == feminines
    nouns = ["demeure", "décision", "image", "justice", "dommage", "domicile", "salaire", "foyer"]
    assert [noun for noun in nouns if inflection.is_feminine(noun)] == nouns[:4]
    assert inflection.agree_determiner("de l'", 5, "hausse", True) == (0, "de la ")


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Il paie ; elle part\r\n\r\nFin.\nSuite", "Il paie. elle part. Fin. Suite"),
        ("Voici :\n- un sous-sol — vide;\n- rien", "Voici :. un sous-sol. vide. rien"),
        ("\nDossier 12-34", "Dossier 12-34"),
    ],
)
def test_normalisation(text, expected):
    assert normalised(LabelledText("", text, ())).text == expected


@given(*[st.text("ab ;\n\r-—.", max_size=12)] * 2)
def test_normalisation_keeps_each_word_in_its_part(first, second):
    cut = len(first) + 1
    parts = (Part("A", 0, cut), Part("B", cut, cut + len(second) + 2))
    result = normalised(LabelledText("", f"x{first}{second}yz", parts))
    assert not set(result.text) & set(";\n\r—")
    kept = ["".join(filter(str.isalpha, result.text[a:b])) for _, a, b in result.parts]
    assert kept == ["".join(filter(str.isalpha, text)) for text in (f"x{first}", f"{second}yz")]
