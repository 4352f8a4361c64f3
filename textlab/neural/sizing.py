"""Automatic settings, which both a network and its diagram need. Nothing here imports torch."""

import numpy as np

from textlab.core import Settings

RANDOM, STATIC, NON_STATIC, MULTICHANNEL = VARIANTS = ("rand", "static", "non-static", "multichannel")
QUICK, PAPER = PRESETS = ("quick", "paper")
HEIGHTS = (3, 4, 5)
LONGEST_SENTENCE = 30
WORD2VEC_WINDOW = 5

_FEWEST_STEPS_AN_EPOCH = 20
_SMALLEST_BATCH = 8


def automatic_batch_size(rows: float, usual: int = 50) -> int:
    """A small corpus in large batches would get too few steps to learn anything."""
    return int(np.clip(rows // _FEWEST_STEPS_AN_EPOCH, _SMALLEST_BATCH, usual))


def word_dimensions(settings: Settings) -> int:
    """Of word vectors that are not pretrained."""
    return int(settings["dimensions"] or (300 if settings.get("preset") == PAPER else 128))


def kim_epochs(settings: Settings) -> int:
    return int(settings["epochs"] or (25 if settings["preset"] == PAPER else 12))


def transformer_epochs(settings: Settings, rows: float) -> int:
    return int(settings["epochs"] or np.clip(round(200 / max(rows, 1) ** 0.5), 2, 8))


def starts_pretrained(settings: Settings) -> bool:
    return bool(settings.get("vectors")) and settings.get("variant", RANDOM) != RANDOM
