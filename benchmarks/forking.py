"""Runs a measure in a new process, so that it warms no cache for the next."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor


def in_fork(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()
