"""Keeps torch's thread pool from slowing small models and from hanging forked workers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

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
