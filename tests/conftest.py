import re
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real decisions in ../shared")
    return folder


@pytest.fixture(scope="session")
def nlp():
    """The shipped French pipeline. Do not modify it."""
    import spacy

    return spacy.load("fr_factseg")


@pytest.fixture(scope="session")
def starter(root):
    """The English judgments with roles."""
    from spacy_factseg.corpus.collection import collect_roles

    return collect_roles(root / "assets/roles")


@pytest.fixture(scope="session")
def roles_corpus(starter, tmp_path_factory):
    from spacy_factseg.corpus.docbin import write_splits
    from spacy_factseg.corpus.splits import Splits

    folder = tmp_path_factory.mktemp("roles")
    write_splits(folder, Splits(starter[:4], starter[:4], extra=starter[6:]))
    return folder


@pytest.fixture(scope="session")
def bert(starter, tmp_path_factory):
    """A tiny random BERT that knows the starter corpus's words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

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
    import spacy
    from spacy.training import Example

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
