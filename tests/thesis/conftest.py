import pytest
import sentencepiece
import torch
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
