"""Boxes and arrows as SVG, from a few lines of a lesson's text. The page's style sheet gives them their colours.

Each row lists its cells between bars. `*` marks a cell as the point of the picture, `!` as the contrast, `~` as bare
text and `(…)` as round; `<` widens the cell before it, and ` // ` starts a smaller second line. The line `arrows:`
joins cells by column letter and row number: `A1>B1`, `A1,A2>B1`, or `A1-B1` for a plain line.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from textlab.core.literal import for_html
from textlab.lessons.sketches import SKETCHES, WIDTH, arrow

_TALLEST = 270
_LOOKS = {"*": "accent", "!": "warm", "~": "bare"}


@dataclass(frozen=True)
class _Box:
    text: str
    look: str
    round: bool
    centre: np.ndarray
    half: np.ndarray

    def edge_towards(self, point: np.ndarray) -> np.ndarray:
        way = point - self.centre
        scaled = np.abs(way) / (self.half + 3)
        return np.asarray(self.centre + way / (np.hypot(*scaled) if self.round else scaled.max()))

    def svg(self) -> str:
        (x, y), (across, up) = self.centre, self.half
        first, _, second = self.text.partition(" // ")
        frame = f'x="{x - across:.0f}" y="{y - up:.0f}" width="{2 * across:.0f}" height="{2 * up:.0f}"'
        shape = f'<rect class="{self.look}" {frame} rx="{up if self.round else 8:.0f}"/>'
        return shape + self._line(first, y - 9 * bool(second), 18) + self._line(second, y + 11, 15, "small")

    def _line(self, text: str, y: float, size: float, look: str = "") -> str:
        """Smaller, if it would not fit."""
        room = 2 * self.half[0] + (16 if self.look == "bare" else -10)
        size = min(size, room / (0.52 * max(len(text), 1)))
        place = f'x="{self.centre[0]:.0f}" y="{y:.0f}" font-size="{size:.1f}"'
        return f'<text class="{look}" {place}>{for_html(text)}</text>' if text else ""


def diagram(source: str, title: str) -> str:
    """From the notation above, or `sketch: NAME` for one of the drawn ones."""
    body, height = SKETCHES[source.removeprefix("sketch: ")]() if source.startswith("sketch: ") else _boxes(source)
    return f'<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="Diagram: {for_html(title)}">{body}</svg>'


def _boxes(source: str) -> tuple[str, int]:
    table, _, arrows = source.partition("arrows:")
    rows = [[cell.strip() for cell in line.split("|")] for line in table.strip("\n").splitlines()]
    width, height = WIDTH / max(map(len, rows)), min(86 if arrows else 58, _TALLEST // len(rows))
    gap = min(24, 0.22 * width) if arrows else 6
    boxes: dict[str, _Box] = {}
    for row, cells in enumerate(rows):
        name = ""
        for column, cell in enumerate(cells):
            if cell == "<":
                wider = np.array([width / 2, 0])
                boxes[name] = replace(boxes[name], centre=boxes[name].centre + wider, half=boxes[name].half + wider)
            elif cell:
                name, text = f"{chr(ord('A') + column)}{row + 1}", cell[cell[0] in _LOOKS :]
                is_round, up = text.startswith("(") and text.endswith(")"), 24 if " // " in text else 18
                half = np.array([20, 20] if is_round else [(width - gap) / 2, up], float)
                centre = np.array([(column + 0.5) * width, (row + 0.5) * height])
                boxes[name] = _Box(
                    text[1:-1] if is_round else text, _LOOKS.get(cell[0], "plain"), is_round, centre, half
                )
    lines = [_line(boxes[a], boxes[b], ">" in link) for link in arrows.split() for a, b in _pairs(link)]
    return "".join([*lines, *(box.svg() for box in boxes.values())]), height * len(rows)


def _pairs(link: str) -> list[tuple[str, str]]:
    starts, ends = link.replace("-", ">").split(">")
    return list(product(starts.split(","), ends.split(",")))


def _line(first: _Box, second: _Box, pointed: bool) -> str:
    start, end = first.edge_towards(second.centre), second.edge_towards(first.centre)
    apart = second.centre - first.centre
    if apart[1] and not (first.round or second.round):
        # Between rows a line leaves by the bottom or the top, and runs straight where one box lies over the other.
        narrow, wide = sorted((first, second), key=lambda box: box.half[0])
        over = abs(apart[0]) < wide.half[0]
        down = np.sign(apart[1])
        start = np.array([narrow.centre[0] if over else first.centre[0] + 0.1 * apart[0], first.centre[1]])
        end = np.array([narrow.centre[0] if over else second.centre[0] - 0.2 * apart[0], second.centre[1]])
        start[1], end[1] = start[1] + down * (first.half[1] + 2), end[1] - down * (second.half[1] + 2)
    return arrow(start, end, pointed=pointed)
