import re

import pytest
import spacy
import torch
from spacy.training import Example
from spacy_factseg.corpus.roles import collect_roles, write_roles
from transformers import BertConfig, BertModel, BertTokenizer


@pytest.fixture(scope="session")
def starter(root):
    return collect_roles(root / "assets/roles")


@pytest.fixture(scope="session")
def roles_corpus(starter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("roles")
    write_roles(folder, {"train": starter[:4], "dev": starter[:4], "extra": starter[6:]})
    return folder


@pytest.fixture(scope="session")
def bert(starter, tmp_path_factory):
    """A tiny random BERT that knows the starter corpus's words."""
    folder = tmp_path_factory.mktemp("bert")
    words = {word for text in starter for word in re.findall(r"\w+|\S", text.text.lower())}
    vocab = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    BertTokenizer(vocab={word: i for i, word in enumerate(vocab)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocab),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=96,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def parser(tmp_path_factory):
    """An untrained dependency parser: its trees are arbitrary, but depend on the sentence."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    tree = {"heads": [1, 1, 3, 1, 1], "deps": ["dep", "ROOT", "dep", "dep", "dep"]}
    examples = [Example.from_dict(nlp.make_doc("We allow the appeal ."), tree)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(3):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(folder := tmp_path_factory.mktemp("parser"))
    return str(folder)


@pytest.fixture(scope="session")
def english_folder(root):
    return root / "pipelines/en_factseg/en_factseg"


@pytest.fixture(scope="session")
def english(english_folder):
    """The shipped English pipeline. Do not modify it."""
    return spacy.load(english_folder)
