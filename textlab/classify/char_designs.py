"""The sizes of the character networks, which both they and their diagrams follow."""

from typing import NamedTuple

from textlab.core import Settings

COMPACT, SMALL, LARGE, DENSENET = ARCHITECTURES = ("compact", "small", "large", "densenet")


class Published(NamedTuple):
    filters: int
    units: int
    deviation: float
    """Of the initial weights."""


PUBLISHED = {SMALL: Published(256, 1024, 0.05), LARGE: Published(1024, 2048, 0.02)}
PUBLISHED_LAYERS = ((7, 3), (7, 3), (3, 1), (3, 1), (3, 1), (3, 3))
"""Each convolution's kernel, and the pooling after it."""
PUBLISHED_BATCH = 128
SHORTEST_PUBLISHED_FRAME = 123

COMPACT_FILTERS = 128
COMPACT_LAYERS = ((7, 2), (3, 2), (3, 1), (3, 1))

DENSE_BLOCKS = (4, 4, 4, 4)
DENSE_START = 64
DENSE_GROWTH = 32

CHARACTER_VECTOR = 64
"""A learned alphabet may have thousands of characters, so each gets a vector rather than a row of its own."""


def frame_of(settings: Settings) -> int:
    return int(settings["max_characters"] or (1014 if settings["architecture"] in PUBLISHED else 500))


def published_lengths(frame: int) -> list[int]:
    """After each of the six convolutions and its pooling."""
    lengths = []
    for kernel, pool in PUBLISHED_LAYERS:
        frame = (frame - kernel + 1) // pool
        lengths.append(frame)
    return lengths
