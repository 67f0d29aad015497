"""Runs small torch modules inside Thinc, safely from many threads and after a fork."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from thinc.api import Model, PyTorchShim, PyTorchWrapper_v3
from thinc.types import ArgsKwargs

# A forked child inherits OpenMP's pool without its threads, and would wait for them for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


@contextmanager
def one_thread() -> Iterator[None]:
    """A recurrent step is too small to share out: more threads only add waiting."""
    threads = torch.get_num_threads()
    if threads > 1:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        if threads > 1:
            torch.set_num_threads(threads)


class _RestingShim(PyTorchShim):
    """Thinc's shim turns dropout back on after each prediction, under any other thread's feet."""

    def predict(self, inputs: ArgsKwargs) -> Any:
        with torch.inference_mode():
            return self._model(*inputs.args, **inputs.kwargs)

    def begin_update(self, inputs: ArgsKwargs) -> Any:
        try:
            return super().begin_update(inputs)
        finally:
            self._model.eval()


def torch_layer(module: torch.nn.Module, **converters: Any) -> Model:
    """Thinc's wrapper, with a module that is in training mode only during an update."""
    model = PyTorchWrapper_v3(module.eval(), **converters)
    model.shims[0] = _RestingShim(module)
    return model
