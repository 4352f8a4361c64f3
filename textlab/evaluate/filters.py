"""What the filters of Kim's CNN have learned to look for."""

import numpy as np
import polars as pl

from textlab.core import Corpus, Model
from textlab.evaluate.evaluation import Evaluation

MOST_ROWS = 5_000


def filter_phrases(corpus: Corpus, model: Model, run: Evaluation) -> pl.DataFrame:
    """The phrases that fire each filter most in the test rows of the first fold, whose model this is.

    One row a phrase: `filter`, `height`, `phrase`, `strength`, and `place` among the run's test rows. `label` is the
    class that the filter speaks for, and `pull` how far its strongest phrase raises that class's logit.
    """
    from textlab.classify.kim_cnn import firing_phrases  # The app imports this module, but needs no torch.

    places = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(run.fold_numbers == 0))[:MOST_ROWS])
    cnn, tokens = model.estimator, model.last_input(corpus.documents.take(run.positions[places]))
    found = firing_phrases(cnn, tokens)
    windows = np.minimum(tokens.lengths, cnn.max_tokens)[found["place"].to_numpy()] + found["height"].to_numpy() - 1
    pooled = pl.col("strength") / pl.Series(windows) if cnn.pooling == "average" else pl.col("strength")
    pulls, filters = cnn.pulls(), found["filter"].to_numpy()
    found = found.with_columns(pull=pooled)
    return found.with_columns(
        place=pl.Series(places[found["place"].to_numpy()]),
        label=pl.Series(model.classes, dtype=pl.String).gather(pulls.argmax(axis=0)[filters]),
        pull=pl.Series(pulls.max(axis=0)[filters]) * pl.col("pull").max().over("filter"),
    )
