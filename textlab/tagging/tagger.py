"""A trained tagger, and what it finds in plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from textlab.core import Corpus, Ints
from textlab.core.progress import report
from textlab.core.tokens import offsets_of
from textlab.corpus.languages import LANGUAGES
from textlab.tagging.crf import Crf
from textlab.tagging.cutting import Cutting, Token
from textlab.tagging.schemes import OUTSIDE, spans_of

_TOKENS_AT_ONCE = 30_000
_SPANS = pl.Schema({"position": pl.Int64, "start": pl.Int64, "end": pl.Int64, "text": pl.String, "type": pl.String})


@dataclass(frozen=True, eq=False)
class Tagger:
    crf: Crf
    """Reads words alone, since plain text has nothing else."""
    with_columns: Crf | None
    """A second set of weights, for files that have the training file's extra columns."""
    has_spans: bool
    cutting: Cutting
    learned: Ints
    """The fingerprints of its training sentences, so that it is never scored on one."""
    data_name: str = ""
    held_out_f1: float | None = None

    def __post_init__(self) -> None:
        """It may come from a file, so nothing is taken on trust."""
        sound = (
            isinstance(self.crf, Crf)
            and self.crf.extra_columns == 0
            and isinstance(self.with_columns, Crf | None)
            and (self.with_columns is None or self.with_columns.tags == self.crf.tags)
            and isinstance(self.has_spans, bool)
            and not (self.has_spans and any(tag != OUTSIDE and tag[:2] not in ("B-", "I-") for tag in self.crf.tags))
            and isinstance(self.cutting, Cutting)
            and (self.learned.ndim, self.learned.dtype) == (1, np.int64)
            and isinstance(self.data_name, str)
            and isinstance(self.held_out_f1, float | None)
        )
        if not sound:
            raise ValueError("not a tagger")

    @property
    def types(self) -> list[str]:
        """The commonest first."""
        tags = self.crf.tags
        return list(dict.fromkeys(tag[2:] for tag in tags if tag != OUTSIDE) if self.has_spans else tags)


def tag_text(tagger: Tagger, text: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One text's spans, as from `find_spans`, and its tokens with their tags."""
    return _tagged(tagger, [(0, text, sentence) for sentence in tagger.cutting.sentences(text)])


def find_spans(tagger: Tagger, texts: Sequence[str] | pl.Series) -> pl.DataFrame:
    """`position` among the texts, `start`, `end`, `text` and `type`. `texts[position][start:end]` is the span."""
    return pl.concat([_tagged(tagger, batch)[0] for batch in _batches(tagger.cutting, texts)])


def tag_corpus(tagger: Tagger, corpus: Corpus) -> pl.DataFrame:
    return find_spans(tagger, corpus.texts)


def with_rows(spans: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """For people: each document's row number in place of its position."""
    return spans.select(pl.Series("row", corpus.rows[spans["position"].to_numpy()]), pl.exclude("position"))


def language_warning(tagger: Tagger, corpus: Corpus) -> str | None:
    if tagger.cutting.script == {"ko": "ko", "zh": "zh", "ja": "zh"}.get(corpus.language, ""):
        return None
    language = LANGUAGES.get(corpus.language, corpus.language)
    return f"The texts are in {language}, but the model learned from another script, so its tags will mean little."


_Sentence = tuple[int, str, list[Token]]
"""Its text's position, that text, and its tokens."""


def _batches(cutting: Cutting, texts: Sequence[str] | pl.Series) -> Iterator[list[_Sentence]]:
    batch, size = [], 0
    for position, text in enumerate(texts):
        for sentence in cutting.sentences(text):
            if size == 0:
                report(position / len(texts), f"Tagging document {position + 1:,} of {len(texts):,}")
            batch.append((position, text, sentence))
            size += len(sentence)
            if size >= _TOKENS_AT_ONCE:
                yield batch
                batch, size = [], 0
    yield batch


def _tagged(tagger: Tagger, sentences: list[_Sentence]) -> tuple[pl.DataFrame, pl.DataFrame]:
    tokens = [token for _, _, sentence in sentences for token in sentence]
    offsets = offsets_of(np.array([len(sentence) for _, _, sentence in sentences], np.int64))
    words = pl.DataFrame({"word": [token.word for token in tokens]}, {"word": pl.String})
    tags = tagger.crf.tag(words, offsets)
    spans, rows = spans_of(tags, offsets, tagger.has_spans), []
    owners = np.searchsorted(offsets, spans["start"].to_numpy(), side="right") - 1
    for owner, (first, after, name) in zip(owners.tolist(), spans.iter_rows(), strict=True):
        position, text, _ = sentences[owner]
        inside = [token for token in tokens[first:after] if token.word != " "]
        if inside:
            start, end = inside[0].start, max(token.end for token in inside)
            # A morpheme's base form says more than the syllable that it shares with another.
            rows.append((position, start, end, text[start:end] if tagger.has_spans else inside[0].word, name))
    return pl.DataFrame(rows, _SPANS, orient="row"), words.with_columns(tags)
