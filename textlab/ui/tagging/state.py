"""What the views of the Word tagging page share: the tagger on show, and text with its spans highlighted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import Ints
from textlab.core.escaping import for_html
from textlab.core.messages import tr, tr_plural
from textlab.figures.theme import class_colour
from textlab.tagging.crf import Crf
from textlab.tagging.evaluation import HeldOut
from textlab.tagging.scores import Scoring
from textlab.tagging.sentences import Sentences, spans_of
from textlab.tagging.tagger import Tagger
from textlab.ui.components import messages

Span = tuple[int, int, str]
Mark = tuple[int, int, str, str]
"""Start, end, type, and a CSS class of ours."""

_MOST_EXAMPLES = 5


@dataclass(frozen=True)
class ShownTagger:
    key: str
    """Names the tagger, for caches."""
    tagger: Tagger
    train: Sentences | None = None
    """A model opened from a file has neither these nor `held_out`."""
    held_out: HeldOut | None = None
    example: str = ""
    with_columns: bool = False
    """Whether the scores and weights on show are those that read the extra columns."""

    @property
    def crf(self) -> Crf:
        return self.tagger.with_columns if self.with_columns and self.tagger.with_columns else self.tagger.crf

    @property
    def tag_legend(self) -> str | None:
        """A sentence that explains the tags of spans."""
        legend = tr("B- begins a span, I- continues it, and O is outside every span.")
        return legend if self.tagger.has_spans else None

    def scoring(self, held_out: HeldOut) -> Scoring:
        return held_out.with_columns if self.with_columns and held_out.with_columns else held_out.words_alone

    def colour(self, name: str) -> str:
        """Returns the colour of a type, or of one of its tags."""
        return class_colour(self._codes.get(name, self._codes.get(name[2:], -1) if self.tagger.has_spans else -1))

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.tagger.types)}


def caption(*sentences: str | None) -> None:
    """Draws those of the sentences that are not None as one caption."""
    messages.caption(" ".join(filter(None, sentences)))


def tagged_text(shown: ShownTagger, text: str, spans: pl.DataFrame, title: str = "") -> None:
    marks = [(start, end, name, "") for start, end, name in spans.select("start", "end", "type").iter_rows()]
    heading = f"<small>{for_html(title)}</small>" if title else ""
    st.html(f'<div class="tl-document tl-tagged">{heading}{_marked(shown, text, marks)}</div>')


def compared_sentences(
    shown: ShownTagger, sentences: Sentences, predicted: pl.Series, positions: Iterable[int]
) -> None:
    """Draws each sentence as labelled and as predicted, with the differences outlined."""
    blocks = []
    for position in positions:
        words, truth = _words_and_spans(sentences, sentences.tokens["tag"], position)
        _, found = _words_and_spans(sentences, predicted, position)
        lines = ""
        for title, own, other in ((tr("Labelled"), truth, set(found)), (tr("Predicted"), found, set(truth))):
            visible = (span for span in own if sentences.has_spans or span not in other)
            marks = [(*span, "tl-agrees" if span in other else "tl-differs") for span in visible]
            lines += f"<small>{for_html(title)}</small><div>{_marked_words(shown, words, marks)}</div>"
        blocks.append(f'<div class="tl-document tl-tagged tl-compared">{lines}</div>')
    st.html("".join(blocks))


def training_examples(shown: ShownTagger, sentences: Sentences, places: Ints, length: int, what: str) -> None:
    """Draws the first sentences that hold one of `places`, with `length` tokens from there marked."""
    positions, firsts = np.unique(sentences.sentence_of(places), return_index=True)
    caption(
        tr_plural(
            "“{what}” occurs in {count:,} training sentence.",
            "“{what}” occurs in {count:,} training sentences.",
            len(positions),
            what=what,
        ),
        tr("The first {limit} are shown.", limit=_MOST_EXAMPLES) if len(positions) > _MOST_EXAMPLES else None,
    )
    blocks = []
    for position, place in zip(positions[:_MOST_EXAMPLES], places[firsts], strict=False):
        start, end = sentences.offsets[position : position + 2].tolist()
        tokens, first = sentences.tokens[start:end], int(place) - start
        marks = [(at, at + 1, tokens["tag"][at], "") for at in range(first, first + length)]
        blocks.append(
            f'<div class="tl-document tl-tagged">{_marked_words(shown, tokens["word"].to_list(), marks)}</div>'
        )
    if blocks:
        st.html("".join(blocks))


def token_row(tokens: pl.DataFrame) -> None:
    cells = "".join(
        f"<span>{for_html(word.strip() or '␣')}<small>{for_html(tag)}</small></span>"
        for word, tag in tokens.iter_rows()
    )
    st.html(f'<div class="tl-tokens">{cells}</div>')


def _words_and_spans(sentences: Sentences, tags: pl.Series, position: int) -> tuple[list[str], list[Span]]:
    start, end = sentences.offsets[position : position + 2].tolist()
    spans = spans_of(tags[start:end], np.array([0, end - start]), sentences.has_spans)
    return sentences.tokens["word"][start:end].to_list(), spans.rows()


def _marked_words(shown: ShownTagger, words: Sequence[str], marks: Iterable[Mark]) -> str:
    """Returns the words as HTML. Here `marks` count tokens, not characters."""
    joiner = shown.tagger.cutting.joiner
    starts = [0, *accumulate(len(word) + len(joiner) for word in words)]
    in_text = ((starts[first], starts[after] - len(joiner), name, style) for first, after, name, style in marks)
    return _marked(shown, joiner.join(words), in_text)


def _marked(shown: ShownTagger, text: str, marks: Iterable[Mark]) -> str:
    pieces, done = [], 0
    for start, end, name, style in marks:
        start, end = max(start, done), max(end, done)  # Korean morphemes can share a syllable.
        inside = f"{for_html(text[start:end])}<b>{for_html(name)}</b>"
        pieces += [
            for_html(text[done:start]),
            f'<mark class="{style}" style="--type:{shown.colour(name)}">{inside}</mark>',
        ]
        done = end
    return "".join([*pieces, for_html(text[done:])])
