"""Fits a tagger with CRFsuite, and takes its weights out as arrays."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
import pycrfsuite
from scipy import sparse

from textlab.core import Ints
from textlab.core.progress import report, span
from textlab.tagging.crf import Crf
from textlab.tagging.cutting import cutting_like
from textlab.tagging.features import Template, feature_columns, templates
from textlab.tagging.sentences import Sentences
from textlab.tagging.tagger import Tagger

_ITERATION = re.compile(r"\*+ Iteration #(\d+)")
_PREPARING = 0.1
_REPORT_EVERY = 500


@dataclass
class CrfTrainer:
    window: int
    spelling: bool
    columns: bool
    l1: float
    l2: float
    iterations: int
    unit: str

    def fit(self, sentences: Sentences) -> Tagger:
        """Weights that lean on parts of speech fail without them, so such a file is learned twice."""
        twice = self.columns and sentences.extra_columns > 0
        with span(0, 0.45 if twice else 1, "Words alone" if twice else ""):
            crf = self._fit(sentences, 0)
        with span(0.45, 1, "With the extra columns"):
            with_columns = self._fit(sentences, sentences.extra_columns) if twice else None
        cutting = cutting_like(sentences.tokens["word"], self.unit)
        return Tagger(crf, with_columns, sentences.has_spans, cutting, np.unique(sentences.fingerprints))

    def _fit(self, sentences: Sentences, extra_columns: int) -> Crf:
        tags = _ordered_tags(sentences)
        features, ids = _numbered_features(sentences, templates(self.window, self.spelling, extra_columns))
        settings = {"c1": self.l1, "c2": self.l2, "max_iterations": self.iterations}
        trainer = _ReportingTrainer("lbfgs", settings | {"feature.possible_transitions": True})
        # CRFsuite is given numbers only: its weights come back as text, which a token could confuse.
        codes = sentences.tokens["tag"].cast(pl.Enum(tags)).to_physical().cast(pl.String).to_list()
        names = pl.int_range(len(features), eager=True).cast(pl.String).to_list()
        for number, (start, end) in enumerate(pairwise(sentences.offsets.tolist())):
            if number % _REPORT_EVERY == 0:
                report(_PREPARING * number / len(sentences), "Preparing features")
            trainer.append([[names[i] for i in row if i >= 0] for row in ids[start:end].tolist()], codes[start:end])
        with tempfile.TemporaryDirectory() as folder:
            path, reader = str(Path(folder) / "model"), pycrfsuite.Tagger()
            trainer.train(path)
            with reader.open(path):
                learned = reader.info()
        weights = _matrix(learned.state_features, (len(features), len(tags)))
        used = np.flatnonzero(np.diff(weights.indptr))
        transitions = _matrix(learned.transitions, (len(tags), len(tags))).toarray()
        return Crf(tags, features.gather(used), weights[used], transitions, extra_columns)


class _ReportingTrainer(pycrfsuite.BaseTrainer):
    def message(self, message: str) -> None:
        """An exception from here, such as Cancelled, ends the training."""
        if found := _ITERATION.match(message):
            done, most = int(found[1]), self.get("max_iterations")
            report(_PREPARING + (1 - _PREPARING) * done / most, f"Iteration {done} of {most}")


def _ordered_tags(sentences: Sentences) -> tuple[str, ...]:
    counts = Counter(sentences.tokens["tag"].to_list())
    if not sentences.has_spans:
        return tuple(sorted(counts, key=lambda tag: (-counts[tag], tag)))
    return tuple(sorted(counts, key=lambda tag: (len(tag) > 1, -counts[f"B-{tag[2:]}"], tag[2:], tag)))


def _numbered_features(sentences: Sentences, chosen: list[Template]) -> tuple[pl.Series, Ints]:
    """The distinct features, and each token's numbers among them, with -1 for none."""
    distinct, ids, count = [], [], 0
    for column in feature_columns(sentences.tokens, sentences.offsets, chosen):
        report(0, "Preparing features")
        encoded = column.to_arrow(compat_level=pl.CompatLevel.oldest()).dictionary_encode()
        distinct.append(pl.Series("feature", encoded.dictionary, dtype=pl.String))
        ids.append((pl.Series(encoded.indices) + count).fill_null(-1).to_numpy())
        count += len(encoded.dictionary)
    return pl.concat(distinct), np.column_stack(ids)


def _matrix(weights: dict[tuple[str, str], float], shape: tuple[int, int]) -> sparse.csr_matrix:
    places = np.array([(int(row), int(column)) for row, column in weights], np.int64).reshape(-1, 2)
    matrix = sparse.csr_matrix((np.array(list(weights.values()), np.float32), tuple(places.T)), shape)
    matrix.eliminate_zeros()
    return matrix
