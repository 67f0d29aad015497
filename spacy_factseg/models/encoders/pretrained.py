"""A pretrained transformer that reads sentences, in batches of similar length."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Optimizer, get_torch_default_device
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ...errors import FactsegError
from .. import torch_layer  # noqa: F401 (keeps forked workers from hanging)
from ..rows import batches_by_length, rounded_up

# Padded pieces in a batch. On a CPU, larger batches only fall out of the cache.
_BATCH_PIECES = {"cpu": 1024, "cuda": 8192}
# The most pieces whose activations wait for the backward pass: about 3 GB in a base model.
_PIECES_KEPT = 6144
# A tokenizer keeps the settings of a call, so two calls must not overlap.
_TOKENIZING = threading.Lock()

# From a batch's (windows, pieces, width) states and its mask to what is kept of each window.
Reduce = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class EncoderSettings:
    name: str
    max_pieces: int
    truncate: bool
    precision: str
    fine_tune: bool
    learn_rate: float
    frozen_layers: int
    layers: int = 0  # how many of the lowest to keep, or 0 for all
    dropout: bool = True

    def __post_init__(self) -> None:
        if self.precision not in ("auto", "float32", "bfloat16"):
            raise FactsegError(f"precision is auto, float32 or bfloat16, not '{self.precision}'.")
        if self.max_pieces < 4:
            raise FactsegError(f"max_pieces must be at least 4, not {self.max_pieces}.")
        if self.layers < 0:
            raise FactsegError(f"layers is a number to keep, or 0 for all, not {self.layers}.")


class Encoder(HFShim):
    """spacy-transformers' shim saves the weights and the tokenizer, but not the settings."""

    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__(HFObjects(None, None, None), grad_scaler_config={})
        self.settings = settings
        self.loads = 0  # how many times the weights were replaced
        self._peak_rate = 0.0

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    @property
    def width(self) -> int:
        return self._model.config.hidden_size

    def load_pretrained(self) -> None:
        name = self.settings.name
        try:
            tokenizer = AutoTokenizer.from_pretrained(name)
            config = AutoConfig.from_pretrained(name)
            config.num_hidden_layers = min(self.settings.layers or inf, config.num_hidden_layers)
            transformer = AutoModel.from_pretrained(name, config=config, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise FactsegError(
                f"Cannot load the encoder '{name}'. Give a Hugging Face model that this machine "
                f"can download, or a folder that holds one. ({str(error).partition(chr(10))[0]})"
            ) from error
        self._model = transformer.to(get_torch_default_device())
        # The shim insists on a vocabulary file, though tokenizer.json is all that is read back.
        self._hfmodel = HFObjects(tokenizer, self._model, b"")
        self._prepare()

    def from_bytes(self, bytes_data: bytes) -> "Encoder":
        super().from_bytes(bytes_data)
        if self.is_loaded:
            self._prepare()
        return self

    def _prepare(self) -> None:
        self.loads += 1
        self._optimizer = None
        # A first call clears these anyway, which would change the digest.
        self._hfmodel.tokenizer.backend_tokenizer.no_truncation()
        self._hfmodel.tokenizer.backend_tokenizer.no_padding()
        self._model.requires_grad_(False)
        if self.settings.fine_tune:
            # The piece embeddings stay frozen: they are most of the weights, and rarely touched.
            for stack in self._model.modules():
                if isinstance(stack, nn.ModuleList):
                    stack[self.settings.frozen_layers :].requires_grad_(True)
                    break

    @property
    def _in_bfloat16(self) -> bool:
        if self.settings.precision != "auto":
            return self.settings.precision == "bfloat16"
        if self.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        return self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()

    def digest(self) -> str:
        """Names everything that the states depend on, whatever the model is called."""
        reading = (self._window_size(), self.settings.truncate, self._in_bfloat16)
        digest = hashlib.sha256(repr(reading).encode())
        digest.update(self._hfmodel.tokenizer.backend_tokenizer.to_str().encode())
        for name, weights in self._model.state_dict().items():
            if not name.startswith("pooler."):  # unused, and random when a checkpoint lacks it
                digest.update(weights.cpu().contiguous().numpy().data)
        return digest.hexdigest()[:24]

    def _window_size(self) -> int:
        # RoBERTa's family keeps two positions for padding.
        positions = getattr(self._model.config, "max_position_embeddings", 514)
        positions -= 2 if hasattr(getattr(self._model, "embeddings", None), "padding_idx") else 0
        return min(self.settings.max_pieces, self._hfmodel.tokenizer.model_max_length, positions)

    def windows(self, texts: Sequence[str]) -> tuple[list[list[int]], list[int]]:
        """Piece ids in windows that the model can take, and the index of each window's text."""
        tokenize = partial(self._hfmodel.tokenizer, return_attention_mask=False, verbose=False)
        with _TOKENIZING:
            sample = tokenize("a", return_special_tokens_mask=True)
            # A literal "<s>" or "[SEP]" in a decision is text.
            encoded = tokenize(list(texts), add_special_tokens=False, split_special_tokens=True)
        special = sample["special_tokens_mask"]
        opening = sample["input_ids"][: special.index(0)]
        closing = sample["input_ids"][len(special) - special[::-1].index(0) :]
        room = self._window_size() - len(opening) - len(closing)
        windows, owners = [], []
        for owner, ids in enumerate(encoded["input_ids"]):
            for start in range(0, 1 if self.settings.truncate else max(len(ids), 1), room):
                windows.append([*opening, *ids[start : start + room], *closing])
                owners.append(owner)
        return windows, owners

    def read(self, windows: list[list[int]], reduce: Reduce, learning: bool) -> list[Tensor]:
        """What `reduce` keeps of each window. Hidden states live for one batch only.

        When learning from many, the backward pass computes each batch again, so that its memory
        does not grow with the documents either.
        """
        self._model.train(learning and self.settings.dropout)
        kept: list[Any] = [None] * len(windows)
        budget = _BATCH_PIECES.get(self.device.type, _BATCH_PIECES["cuda"])
        longest = max([self._window_size(), *map(len, windows)])
        # The CPU backend keeps a megabyte of kernels for each shape it meets, so there are few.
        sizes = [min(rounded_up(len(ids), 4), longest) for ids in windows]
        run = partial(self._run, reduce)
        if learning and sum(sizes) > _PIECES_KEPT:
            run = partial(checkpoint, run, use_reentrant=False)
        with torch.set_grad_enabled(learning):
            for batch in batches_by_length(sizes, budget):
                rows, size = [windows[i] for i in batch], sizes[batch[0]]
                count = min(rounded_up(len(rows), 1), budget // size)
                rows += rows[-1:] * (count - len(rows))
                for i, row in zip(batch, run(*self._padded(rows, size)), strict=False):
                    kept[i] = row
        return kept

    def _padded(self, rows: list[list[int]], size: int) -> tuple[Tensor, Tensor]:
        pad_id = self._hfmodel.tokenizer.pad_token_id or 0
        ids = torch.tensor([row + [pad_id] * (size - len(row)) for row in rows], device=self.device)
        lengths = torch.tensor([len(row) for row in rows], device=self.device)
        return ids, torch.arange(size, device=self.device) < lengths[:, None]

    def _run(self, reduce: Reduce, ids: Tensor, mask: Tensor) -> Tensor:
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=self._in_bfloat16):
            states = self._model(input_ids=ids, attention_mask=mask).last_hidden_state
        return reduce(states.float(), mask)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step at the encoder's own rate, which falls in proportion to the pipeline's."""
        tuned = [weights for weights in self._model.parameters() if weights.requires_grad]
        if all(weights.grad is None for weights in tuned):
            return
        self._optimizer = self._optimizer or torch.optim.AdamW(tuned, fused=True)
        self._peak_rate = max(self._peak_rate, optimizer.learn_rate)
        share = optimizer.learn_rate / self._peak_rate if self._peak_rate else 0.0
        self._optimizer.param_groups[0]["lr"] = self.settings.learn_rate * share
        nn.utils.clip_grad_norm_(tuned, 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
