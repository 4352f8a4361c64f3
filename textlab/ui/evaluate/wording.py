"""The scores' wording, which lies in `textlab.evaluate.wording`."""

from textlab.evaluate.wording import (
    MEANINGS,
    RANKED_BY,
    TITLES,
    pattern,
    written,
    written_interval,
    written_probability,
)

__all__ = ["MEANINGS", "RANKED_BY", "TITLES", "pattern", "written", "written_interval", "written_probability"]
