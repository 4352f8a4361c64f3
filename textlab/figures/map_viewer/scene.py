"""The data that the viewer is sent: the points, which are large and constant, and their look, which changes."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from textlab.core import Floats, Ints, Mask
from textlab.core.escaping import display_width, shortened
from textlab.core.messages import tr
from textlab.figures.colours import Colouring
from textlab.figures.theme import MUTED
from textlab.reduce.regions import densest_spot, without_outliers

MOST_IN_LEGEND = 12
_HOVER_CHARACTERS = 130
_LINE_WIDTH, _MOST_LINES = 22, 3


@dataclass(frozen=True, eq=False)
class Scene:
    """The drawn documents. The viewer's point numbers count along `positions`."""

    positions: Ints
    points: Floats

    @classmethod
    def of(cls, points: Floats, drawn: Ints) -> "Scene":
        """Shuffles the documents, since the last class in the file would otherwise cover the rest."""
        positions = np.random.default_rng(0).permutation(drawn)
        return cls(positions, points[positions])

    def described(self, identity: str, texts: pl.Series) -> dict[str, Any]:
        """Returns the points and the start of each text. `texts` has one entry for each document of the corpus."""
        starts = texts.str.head(4 * _HOVER_CHARACTERS).gather(self.positions).str.replace_all(r"\s+", " ")
        starts = starts.str.strip_chars()
        cut = (starts.str.head(_HOVER_CHARACTERS) + "…").zip_with(starts.str.len_chars() > _HOVER_CHARACTERS, starts)
        axes = [base64.b64encode(axis.astype("<f4").tobytes()).decode() for axis in self.points.T]
        return {"id": identity, "axes": axes, "texts": cut.to_list()}

    def look(
        self,
        colouring: Colouring,
        *,
        highlighted: Sequence[str] = (),
        selected: Ints | None = None,
        pin: tuple[Floats, str] | None = None,
        whole: bool = False,
        most_in_legend: int = MOST_IN_LEGEND,
    ) -> dict[str, Any]:
        """Returns the colours, legend and opening view, in the reader's language.

        Unless `whole` is set, that view leaves out the outliers that the user is not looking for.
        """
        shown = colouring.only(highlighted)
        codes = shown.codes[self.positions]
        chosen = np.isin(self.positions, () if selected is None else selected)
        ranges = _ranges(self.points if whole else without_outliers(self.points))
        for sought in (self.points[codes >= 0], self.points[chosen], *([pin[0][None]] if pin else [])):
            if 2 * _outside(ranges, sought).sum() > len(sought):
                ranges = _ranges(np.vstack([ranges.T, sought]))
        entries = zip(shown.shown_names(), (*shown.colours, MUTED), strict=True)
        groups = [{"name": name, "colour": colour} for name, colour in entries]
        present = np.flatnonzero(shown.sizes(self.positions))
        return {
            "codes": codes.tolist(),
            "members": np.where(codes < 0, colouring.codes[self.positions], codes).tolist(),
            "groups": groups[:-1],
            "layered": shown.layered,
            "legend": [groups[code] for code in present] if any(shown.names) and len(present) <= most_in_legend else [],
            "selected": np.flatnonzero(chosen).tolist(),
            "pin": pin and {"spot": pin[0].tolist(), "text": shortened(pin[1], 40)},
            "ranges": ranges.tolist(),
            "outside": int(_outside(ranges, self.points).sum()),
            "names": [],
            "titles": [],
            "description": "",
            "captions": _captions(),
        }

    def names(self, codes: Ints, texts: Sequence[str], colours: Sequence[str] = ()) -> list[dict[str, Any]]:
        """Places each group's name at its densest spot. Larger groups come first, in case there is no room for all."""
        codes = codes[self.positions]
        sizes = np.bincount(codes[codes >= 0], minlength=len(texts))
        return [
            {
                "lines": _lines(texts[code]),
                "spot": densest_spot(self.points[codes == code]).tolist(),
                "size": int(sizes[code]),
                "colour": colours[code] if colours else None,
            }
            for code in np.argsort(-sizes, kind="stable")
            if sizes[code] and texts[code]
        ]


def _captions() -> dict[str, str]:
    """Returns the viewer's own text: the title of each button, and the note on a saved image."""
    return {
        "lasso": tr("Draw around points"),
        "box": tr("Select a box"),
        "move": tr("Move, and zoom with the wheel"),
        "turn": tr("Turn, and zoom with the wheel"),
        "nearer": tr("Zoom in"),
        "farther": tr("Zoom out"),
        "reset": tr("Back to the opening view"),
        "screen": tr("Full screen"),
        # The script fills in the numbers.
        "outside": tr("Points outside this view: {outside} of {total}", outside="{outside}", total="{total}"),
    }


def _ranges(points: Floats) -> Floats:
    """Returns the two ends of each axis, a little beyond the points."""
    low, high = points.min(axis=0).astype(float), points.max(axis=0).astype(float)
    border = 0.04 * (high - low) + 1e-6
    return np.column_stack([low - border, high + border])


def _outside(ranges: Floats, points: Floats) -> Mask:
    return np.asarray(((points < ranges[:, 0]) | (points > ranges[:, 1])).any(axis=1))


def _lines(text: str) -> list[str]:
    """Wraps a name after spaces, underscores and the like. Long labels often differ only in their last words."""
    lines = [""]
    for piece in re.findall(rf"[^ _./-]{{1,{_LINE_WIDTH}}}[ _./-]?|.", shortened(text, _LINE_WIDTH * _MOST_LINES)):
        if lines[-1] and display_width(lines[-1] + piece.rstrip()) > _LINE_WIDTH:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]
