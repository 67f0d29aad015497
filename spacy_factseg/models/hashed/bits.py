"""Sets of hashes, one bit a hash, small enough to save with a model."""

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint8]


def no_bits(size: int) -> Bits:
    return np.zeros(size // 8, dtype=np.uint8)


def bits_where(mask: NDArray[np.bool_]) -> Bits:
    return np.packbits(mask, bitorder="little")


def with_bits(bits: Bits, positions: NDArray[np.integer]) -> Bits:
    bits = bits.copy()
    np.bitwise_or.at(bits, positions >> 3, (1 << (positions & 7)).astype(np.uint8))
    return bits


def has_bits(bits: Bits, positions: NDArray[np.integer]) -> NDArray[np.bool_]:
    return (bits.take(positions >> 3) >> (positions & 7).astype(np.uint8) & 1).view(np.bool_)
