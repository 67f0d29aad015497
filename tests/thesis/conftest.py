import pytest
import sentencepiece
import spacy
import torch
import wn
from transformers import CamembertConfig, CamembertModel, CamembertTokenizer


@pytest.fixture(scope="session")
def camembert(root, tmp_path_factory):
    """A tiny random CamemBERT, whose tokenizer has its SentencePiece file and no length limit."""
    folder = tmp_path_factory.mktemp("camembert")
    with (folder / "sentencepiece.bpe.model").open("wb") as model:
        sentencepiece.SentencePieceTrainer.train(
            input=sorted(map(str, (root / "assets/starter").glob("0*.txt"))),
            model_writer=model,
            vocab_size=400,
            num_threads=1,
            minloglevel=2,
        )
    tokenizer = CamembertTokenizer.from_pretrained(folder)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = CamembertConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=66,
        pad_token_id=tokenizer.pad_token_id,
    )
    CamembertModel(config, add_pooling_layer=False).save_pretrained(folder)
    return str(folder)


SYNSETS = [
    ("n", ["logement", "appartement", "habitation", "bail|bau|baux", "Élysée", "h2o"]),
    ("n", ["logement", "local"]),
    ("n", ["immeuble", "maison"]),
    ("n", ["loyer", "rente"]),
    ("v", ["loyer", "louer", "affermer", "prêter", "céder"]),
    ("a", ["grand", "spacieux"]),
]
# Word, lemma, part of speech, morphology.
WORDS = [
    ("logement", "logement", "NOUN", "Gender=Masc|Number=Sing"),
    ("logements", "logement", "NOUN", "Gender=Masc|Number=Plur"),
    ("immeuble", "immeuble", "NOUN", "Gender=Masc|Number=Sing"),
    ("loyer", "loyer", "NOUN", "Gender=Masc|Number=Sing"),
    ("grandes", "grand", "ADJ", "Gender=Fem|Number=Plur"),
    ("louer", "louer", "VERB", ""),
]


@pytest.fixture(scope="session")
def lexical_resources(tmp_path_factory):
    """Installs a tiny `omw-fr` in a folder of its own, and returns a rule-based tagger's path."""
    folder = tmp_path_factory.mktemp("plsda")
    entries = "".join(
        f'<LexicalEntry id="w{i}-{j}"><Lemma writtenForm="{lemma}" partOfSpeech="{pos}"/>'
        f'<Sense id="s{i}-{j}" synset="y{i}"/></LexicalEntry>\n'
        for i, (pos, lemmas) in enumerate(SYNSETS)
        for j, lemma in enumerate(lemmas)
    )
    synsets = "".join(
        f'<Synset id="y{i}" ili="" partOfSpeech="{pos}"/>\n' for i, (pos, _) in enumerate(SYNSETS)
    )
    (folder / "tiny.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n'
        '<LexicalResource>\n<Lexicon id="omw-fr" label="" language="fr" email="" license="" '
        f'version="0">\n{entries}{synsets}</Lexicon></LexicalResource>',
        encoding="utf-8",
    )
    tokenizer = {"@tokenizers": "spacy_factseg.FrenchTokenizer.v1"}
    tagger = spacy.blank("xx", config={"nlp": {"tokenizer": tokenizer}})
    ruler = tagger.add_pipe("attribute_ruler")
    for word, lemma, pos, morph in WORDS:
        ruler.add([[{"LOWER": word}]], {"LEMMA": lemma, "POS": pos, "MORPH": morph})
    tagger.to_disk(folder / "tagger")

    usual, wn.config.data_directory = wn.config.data_directory, folder
    wn.add(folder / "tiny.xml", progress_handler=None)
    yield str(folder / "tagger")
    wn.config.data_directory = usual
