"""Run batches on Ray Data: tasks cut the inputs into batches, and actors hold the pipeline.

Results come back to this process in order and it alone writes them, so a batch that Ray runs
again after a worker's death cannot be written twice.
"""

import logging
import pickle
import warnings
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import FactsegError
from ..formats import Problem
from ..formats.unpacking import Unpacker
from ..formats.walking import InputFile
from .batches import Result, make_batches
from .extractor import Extractor
from .ray_session import connect

_BLOCK_BYTES = 4 << 20  # a block is what one actor gets at once, and what a death makes it redo
_GROUP_BYTES = 64 << 20
_GROUP_FILES = 2_000


def run_on_ray(
    extractor: Extractor,
    files: Iterable[InputFile | Problem],
    text_field: str,
    address: str,
    actors: int | None,
    gpus: float,
    ocr: bool = False,
) -> Generator[Result, None, None]:
    groups = [{"item": pickle.dumps(group)} for group in _group(files)]
    if not groups:
        return
    folder = Path(extractor.model)
    model = str(folder.resolve()) if folder.is_dir() else extractor.model
    with connect(address) as ray:
        _configure(ray.data.DataContext.get_current())
        count = _actor_count(ray.cluster_resources(), actors, gpus)
        dataset = (
            ray.data.from_items(groups, override_num_blocks=len(groups))
            # These tasks reserve no core, since the actors may hold them all.
            .map_batches(
                _cut,
                fn_args=[text_field, ocr],
                batch_size=None,
                batch_format="pyarrow",
                num_cpus=0,
                compute=ray.data.TaskPoolStrategy(size=max(1, count // 4)),
            )
            .map_batches(
                _Actor,
                fn_constructor_args=[model, extractor.suffix, gpus > 0],
                batch_size=None,
                batch_format="pyarrow",
                num_cpus=1,
                num_gpus=gpus,
                compute=ray.data.ActorPoolStrategy(size=count),
            )
        )
        try:
            for block in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
                for outcome in _unpack(block):
                    if isinstance(outcome, FactsegError):
                        raise outcome
                    yield outcome
        except ray.exceptions.RayError as error:
            raise FactsegError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error


def _configure(context: Any) -> None:
    context.execution_options.preserve_order = True
    context.target_max_block_size = _BLOCK_BYTES
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    # Ray counts the groups of files, not the many blocks that one large file gives.
    warnings.filterwarnings("ignore", "The minimum number of concurrent actors")


def _actor_count(resources: dict[str, float], asked: int | None, gpus: float) -> int:
    room = int(resources.get("CPU", 0))
    if gpus:
        room = min(room, int(resources.get("GPU", 0) / gpus))
    if room < (asked or 1):
        raise FactsegError(
            f"The cluster has {resources.get('CPU', 0):g} CPUs and {resources.get('GPU', 0):g} "
            f"GPUs: too few for {asked or 1} workers with 1 CPU and {gpus:g} GPUs each."
        )
    return asked or room


def _group(files: Iterable[InputFile | Problem]) -> Iterator[list[InputFile | Problem]]:
    group: list[InputFile | Problem] = []
    size = 0
    for file in files:
        group.append(file)
        size += file.size if isinstance(file, InputFile) else 0
        if size >= _GROUP_BYTES or len(group) >= _GROUP_FILES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _pack(value: Any) -> Any:
    """Rows are pickles, so that Arrow's type inference never touches a user's fields."""
    import pyarrow

    return pyarrow.table({"item": pyarrow.array([pickle.dumps(value)], pyarrow.large_binary())})


def _unpack(block: Any) -> Iterator[Any]:
    return (pickle.loads(item.as_py()) for item in block["item"]) if len(block) else iter(())


def _cut(block: Any, text_field: str, ocr: bool) -> Iterator[Any]:
    unpacker = Unpacker((file for group in _unpack(block) for file in group), text_field, ocr)
    yield from map(_pack, make_batches(unpacker, lambda: unpacker.position))


class _Actor:
    def __init__(self, model: str, suffix: str, use_gpu: bool) -> None:
        self._extractor = Extractor(model, suffix)
        self._use_gpu = use_gpu

    def __call__(self, block: Any) -> Iterator[Any]:
        try:
            if self._use_gpu:  # Thinc keeps its device for each thread, so this is not in __init__
                _require_gpu()
            for batch in _unpack(block):
                yield _pack(self._extractor(batch))
        except FactsegError as error:
            yield _pack(error)  # raised here, it would reach the user inside Ray's traceback


def _require_gpu() -> None:
    import spacy

    try:
        spacy.require_gpu()
    except ValueError as error:
        raise FactsegError(f"A worker cannot use its GPU: {error}") from error
