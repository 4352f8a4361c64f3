"""A CoNLL file as tagged sentences."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl

from textlab.core import InputError, Ints
from textlab.corpus.decoding import decode, encoding_title
from textlab.corpus.inputs import InputFile
from textlab.corpus.unpacking import unpack
from textlab.tagging import limits
from textlab.tagging.rows import TAG_TITLES, WORD_TITLES, Rows, read_rows, too_many_tokens
from textlab.tagging.schemes import OUTSIDE, PLAIN, marks_spans, to_iob2
from textlab.tagging.sentences import Sentences

_NUMBER = re.compile(r"[0-9]+([-.][0-9]+)?")
_CONLLU_WIDTH, _UPOS, _XPOS = 10, 3, 4


@dataclass(frozen=True)
class ConllOptions:
    """Whatever is None is worked out. Columns count from 1."""

    word_column: int | None = None
    tag_column: int | None = None
    encoding: str | None = None


def read_conll(file: InputFile, options: ConllOptions | None = None) -> tuple[Sentences, str]:
    """The sentences, and how they were read, in words."""
    options = options or ConllOptions()
    try:
        text, encoding = decode(_content(file), options.encoding)
        rows = read_rows(unicodedata.normalize("NFC", text))
        sentences, description = _sentences(rows, options)
    except InputError as error:
        raise InputError(f"“{file.name}” could not be read: {str(error).rstrip('.')}.") from error
    return sentences, f"{encoding_title(encoding)}, {description}"


def _content(file: InputFile) -> bytes:
    if len(file.content) <= limits.FILE_BYTES:
        unpacked = unpack([file])
        if len(unpacked.files) != 1:
            several = "it holds several files; unpack it, and choose one"
            raise InputError(unpacked.skipped[0].reason if unpacked.skipped and not unpacked.files else several)
        file = unpacked.files[0]
    if len(file.content) > limits.FILE_BYTES:
        raise InputError(f"it is over the limit of {limits.FILE_BYTES >> 20} MB; use a part of it")
    if file.content.startswith(b"PK\x03\x04"):
        raise InputError("it is an Office file; save it as tab-separated text")
    return file.content


def _sentences(rows: Rows, options: ConllOptions) -> tuple[Sentences, str]:
    if len(rows.cells) > limits.TOKENS:
        raise too_many_tokens()
    if not rows.cells:
        raise InputError("it has no tokens; write one token and its tag a line")
    width = len(rows.cells[0])
    numbered = width > 2 and all(_NUMBER.fullmatch(cells[0]) for cells in rows.cells)
    conllu = numbered and width == _CONLLU_WIDTH
    # CoNLL-U also lists contractions (1-2) and words left unsaid (1.1).
    kept = [place for place, cells in enumerate(rows.cells) if not conllu or cells[0].isdigit()] or [0]
    columns = [[rows.cells[place][column] for place in kept] for column in range(width)]
    lines = [rows.lines[place] for place in kept]
    word = _chosen(options.word_column, width, _word_column(rows.header, columns, numbered))
    tag = _chosen(options.tag_column, width, _tag_column(rows.header, columns, word, conllu))
    if word == tag:
        raise InputError(f"column {word + 1} cannot hold both the tokens and the tags; choose another for one of them")
    starts = np.flatnonzero(np.diff(np.array(rows.sentences)[kept], prepend=-1))
    offsets = np.append(starts, len(kept)).astype(np.int64)
    _check_lengths(offsets, lines)
    tags, scheme = to_iob2(columns[tag], set(starts.tolist()), lines)
    _check_tags(set(tags), tag)
    # CoNLL-U's other columns are annotations that give the tag away.
    extras = [] if conllu else columns[word + 1 : tag][: limits.EXTRA_COLUMNS]
    named = {"word": columns[word], "tag": tags} | {f"extra{n}": extra for n, extra in enumerate(extras, start=1)}
    sentences = Sentences(pl.DataFrame(named), offsets, np.array(rows.documents)[kept][starts], scheme != PLAIN)
    return sentences, f"{'CoNLL-U, ' * conllu}tokens in column {word + 1}, {scheme} in column {tag + 1}"


def _chosen(given: int | None, width: int, guessed: int) -> int:
    if given is not None and not 1 <= given <= width:
        raise InputError(f"there is no column {given}; choose one from 1 to {width}")
    return guessed if given is None else given - 1


def _word_column(header: list[str], columns: list[list[str]], numbered: bool) -> int:
    """The one titled as tokens, or else the first after any numbers, unless the file puts its tags first."""
    first = int(numbered)
    guessed = first + marks_spans(columns[first])
    return next((place for place, title in enumerate(header) if title in WORD_TITLES), guessed)


def _tag_column(header: list[str], columns: list[list[str]], word: int, conllu: bool) -> int:
    """The last that marks spans, or else the last that is titled as tags, or else the last."""
    if conllu:
        return _XPOS if set(columns[_UPOS]) == {"_"} else _UPOS
    others = [place for place in reversed(range(len(columns))) if place != word]
    titled = [place for place in others if header and header[place] in TAG_TITLES]
    return next((place for place in others if marks_spans(columns[place])), (titled or others)[0])


def _check_lengths(offsets: Ints, lines: list[int]) -> None:
    lengths = np.diff(offsets)
    if lengths.max() > limits.SENTENCE_TOKENS:
        raise InputError(
            f"the sentence from line {lines[offsets[lengths.argmax()]]:,} is over the limit of "
            f"{limits.SENTENCE_TOKENS:,} tokens; put an empty line after each sentence"
        )
    if lengths.max() == 1 and len(lengths) > 1:
        raise InputError("every token is followed by an empty line; leave one only after each sentence")


def _check_tags(tags: set[str], column: int) -> None:
    if len(tags) > limits.TAGS:
        raise InputError(
            f"column {column + 1} gives {len(tags):,} different tags, over the limit of {limits.TAGS}; "
            "choose the column that holds the tags"
        )
    if tags == {OUTSIDE} or (len(tags) == 1 and not marks_spans(list(tags))):
        raise InputError(f"every token has the same tag in column {column + 1}; choose the column that holds the tags")
