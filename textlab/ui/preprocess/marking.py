"""A document's text or tokens as HTML, with changes marked."""

import re
from collections.abc import Iterable, Iterator

from textlab.core.literal import counted, for_html
from textlab.preprocess.tracing import Change, Piece

_TAGS = {"kept": "span", "removed": "del", "added": "ins"}
_CONTEXT_CHARACTERS = 70


def stage(title: str, aside: str, body: str = "", style: str = "") -> str:
    """`body` is HTML from this module."""
    heading = f"<b>{for_html(title)}</b><span class='tl-aside'>{for_html(aside)}</span>"
    return f"<div class='tl-stage {style}'><div>{heading}</div>{body}</div>"


def text_box(pieces: Iterable[Piece]) -> str:
    return f"<div class='tl-stage-text' tabindex='0'>{_marked(pieces)}</div>"


def token_box(words: Iterable[str]) -> str:
    return _token_box((word, "kept") for word in words)


def change_stage(change: Change, is_tokeniser: bool) -> str:
    title = change.step.method.title
    if is_tokeniser:
        return stage(title, counted(len(change.pieces), "token"), _token_box(change.pieces))
    if not change.changed:
        return stage(title, "no change", style="tl-unchanged")
    marks = [mark for _, mark in change.pieces]
    if change.is_text:
        changes = max(marks.count("removed"), marks.count("added"))
        return stage(title, counted(changes, "change"), text_box(_abridged(change.pieces)))
    replaced, removed = marks.count("added"), marks.count("removed") - marks.count("added")
    counts = [f"{count:,} {what}" for count, what in ((replaced, "changed"), (removed, "removed")) if count]
    return stage(title, ", ".join(counts), _token_box(change.pieces))


def _token_box(pieces: Iterable[Piece]) -> str:
    return f"<div class='tl-stage-tokens' tabindex='0'>{_marked(pieces)}</div>"


def _marked(pieces: Iterable[Piece]) -> str:
    return "".join(f"<{_TAGS[mark]}>{for_html(text)}</{_TAGS[mark]}>" for text, mark in pieces)


def _abridged(pieces: list[Piece]) -> Iterator[Piece]:
    """Of a long unchanged stretch, which would hide the changes, only the ends next to them."""
    for place, (text, mark) in enumerate(pieces):
        if mark == "kept" and len(text) >= 3 * _CONTEXT_CHARACTERS:
            head, tail = (
                text[:_CONTEXT_CHARACTERS] * (place > 0),
                text[-_CONTEXT_CHARACTERS:] * (place < len(pieces) - 1),
            )
            text = re.sub(r"\s+", " ", f"{head} […] {tail}")
        yield text, mark
