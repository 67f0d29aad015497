"""Run batches in worker processes, and give their results in order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from ..errors import FactsegError
from .batches import Batch, Result
from .extractor import Extractor

_BATCHES_A_WORKER = 4  # in flight at once; fewer than this are not worth a process
_WORKER_BYTES = 1 << 30
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # only Linux forks safely

_extractor: Extractor  # in a worker


def run_batches(
    extractor: Extractor, batches: Iterator[Batch], workers: int | None
) -> Iterator[Result]:
    """With `workers=None`, as many as the machine can run and the input can keep busy."""
    most = workers or usable_cores()
    share = 1 if workers else _BATCHES_A_WORKER
    ahead = deque(islice(batches, most * share if most > 1 else 0))
    count = len(ahead) // share
    batches = chain((ahead.popleft() for _ in range(len(ahead))), batches)
    return _run_in_pool(extractor, batches, count) if count > 1 else map(extractor, batches)


def usable_cores() -> int:
    """The cores that this process may use, within a container's quota and at 1 GB each."""
    limits = [os.cpu_count() or 1]
    if sys.platform == "linux":
        limits.append(len(os.sched_getaffinity(0)))
        with suppress(OSError, ValueError):
            quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
            limits.append(round(int(quota) / int(period)))
        with suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()) // _WORKER_BYTES)
    if sys.platform == "win32":
        limits.append(61)  # all that a process pool can wait for
    else:
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _WORKER_BYTES)
    return max(1, min(limits))


def _run_in_pool(extractor: Extractor, batches: Iterator[Batch], count: int) -> Iterator[Result]:
    if _START_METHOD == "fork":
        extractor.load()  # the workers share the libraries and weights loaded here
    context = multiprocessing.get_context(_START_METHOD)
    pool = ProcessPoolExecutor(count, context, _start_worker, (extractor,))
    running: deque[Future[Result]] = deque()
    try:
        for batch in batches:
            running.append(pool.submit(_run_batch, batch))
            if len(running) >= count * _BATCHES_A_WORKER:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool as error:
        raise FactsegError(
            "A worker was killed. If memory ran out, use fewer --workers."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(extractor: Extractor) -> None:
    global _extractor
    _extractor = extractor
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    import torch

    torch.set_num_threads(1)  # more would compete for the cores, and can hang after a fork


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: Batch) -> Result:
    return _extractor(batch)
