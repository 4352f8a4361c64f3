"""How well cosine similarity agrees with people, on the word-similarity sets that gensim ships."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl

from textlab.embeddings.vectors import WordVectors, unit_length

FEWEST_PAIRS = 20


@dataclass(frozen=True)
class RatedSet:
    file: str
    meaning: str


SETS = {
    "WordSim-353": RatedSet("wordsim353.tsv", "How related two words are (Finkelstein et al. 2002)."),
    "SimLex-999": RatedSet("simlex999.txt", "How alike two words are, which is harder (Hill et al. 2015)."),
}


@dataclass(frozen=True, eq=False)
class Agreement:
    pairs: pl.DataFrame
    """Those with both words known: first, second, rating and cosine."""
    total: int
    spearman: float | None
    """None if too few pairs are known for it to mean anything."""

    @property
    def interval(self) -> tuple[float, float] | None:
        """95%, by Fisher's transformation with Bonett and Wright's standard error."""
        if self.spearman is None:
            return None
        centre = np.arctanh(np.clip(self.spearman, -0.9999, 0.9999))
        margin = 1.96 * np.sqrt((1 + self.spearman**2 / 2) / (len(self.pairs) - 3))
        return float(np.tanh(centre - margin)), float(np.tanh(centre + margin))


def agreement(vectors: WordVectors, name: str) -> Agreement:
    return _agreement(vectors, rated_pairs(name))


def on_shared_pairs(first: WordVectors, second: WordVectors, name: str) -> tuple[Agreement, Agreement]:
    """Scores on different pairs do not compare, so each model is held to those that the other knows too."""
    return _agreement(first, agreement(second, name).pairs), _agreement(second, agreement(first, name).pairs)


def _agreement(vectors: WordVectors, rated: pl.DataFrame) -> Agreement:
    first, second = vectors.places(rated["first"]), vectors.places(rated["second"])
    known = (first >= 0) & (second >= 0)
    cosines = (unit_length(vectors.vectors[first[known]]) * unit_length(vectors.vectors[second[known]])).sum(axis=1)
    pairs = rated.filter(known).with_columns(cosine=pl.Series(cosines))
    spearman = pairs.select(pl.corr("rating", "cosine", method="spearman")).item() if len(pairs) > 1 else np.nan
    return Agreement(pairs, len(rated), spearman if len(pairs) >= FEWEST_PAIRS and np.isfinite(spearman) else None)


@cache
def rated_pairs(name: str) -> pl.DataFrame:
    gensim = find_spec("gensim")  # Found without importing it.
    assert gensim and gensim.origin
    path = Path(gensim.origin).parent / "test" / "test_data" / SETS[name].file
    schema = {"first": pl.String, "second": pl.String, "rating": pl.Float64}
    pairs = pl.read_csv(path, separator="\t", comment_prefix="#", has_header=False, schema=schema)
    return pairs.with_columns(pl.col(pl.String).str.to_lowercase())
