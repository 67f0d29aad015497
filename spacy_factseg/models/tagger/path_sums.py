"""Sums over all the paths of a chain, in a number of torch calls that grows with its logarithm."""

import torch
from torch import Tensor


def _log_matmul(left: Tensor, right: Tensor) -> Tensor:
    left_top, right_top = left.detach().amax(-1, True), right.detach().amax(-2, True)
    product = (left - left_top).exp() @ (right - right_top).exp()
    return product.clamp(min=torch.finfo(product.dtype).tiny).log() + left_top + right_top


def path_sums(start: Tensor, steps: Tensor) -> Tensor:
    """The log-weight of all paths into each label, before the first step and after each one.

    `start` is (chains, labels), `steps` is (chains, n, labels, labels), and the result is
    (chains, n + 1, labels). Merging neighbouring steps halves the problem.
    """
    count = steps.shape[1]
    if count == 0:
        return start[:, None]
    firsts, seconds = steps[:, 0::2], steps[:, 1::2]
    even = path_sums(start, _log_matmul(firsts[:, : count // 2], seconds))
    odd = _log_matmul(even[:, : firsts.shape[1], None], firsts)[:, :, 0]
    interleaved = torch.stack([even[:, : odd.shape[1]], odd], dim=2).flatten(1, 2)
    return torch.cat([interleaved, even[:, odd.shape[1] :]], dim=1)
