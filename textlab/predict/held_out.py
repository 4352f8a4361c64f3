"""The held-out predictions that a model in use carries: class codes and confidences, and no text."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from textlab.core import UNLABELLED, Corpus, Floats, InputError, Ints, Labels, Mask, Message, Target
from textlab.core.cache import memo
from textlab.core.copies import numbered
from textlab.core.digest import digest
from textlab.core.folds import near_copies_in
from textlab.core.progress import collecting_notices
from textlab.evaluate.evaluation import Evaluation, folds_of
from textlab.evaluate.splits import Split, usable_rows
from textlab.predict.answers import DECIMALS
from textlab.predict.familiarity import novelty_among

_ROWS_TO_TRY = 1_000


@dataclass(frozen=True, eq=False)
class HeldOut:
    classes: tuple[str, ...]
    truth: Ints
    """UNLABELLED for a class that the model in use does not know. This and the next are the `values` of Labels."""
    predicted: Ints
    """UNLABELLED for a text with no word of any other, as such a text is never labelled automatically."""
    confidence: Floats
    split: Message
    """The title of the split."""
    learned_share: float = 1.0
    """How many rows the tested models learned from, as a share of those of the model in use."""
    units: Ints | None = None
    """Each row's group in `group_column`; None if the rows are independent."""
    group_column: str = ""
    """The column whose groups the split kept whole, such as authors."""
    class_sizes: Ints | None = None
    """How many labelled rows each class has in all; None in format 1."""

    def __post_init__(self) -> None:
        codes = np.stack([self.truth, self.predicted])  # They may come from an altered file.
        if not (
            codes.dtype.kind == "i"
            and codes.shape[:2] == (2, *self.confidence.shape) == (2, len(self.confidence))
            and codes.shape[2:] in ((), (len(self.classes),))
            and ((codes >= UNLABELLED) & (codes < (2 if codes.ndim == 3 else len(self.classes)))).all()
            and np.isfinite(self.confidence).all()
            and (self.units is None or np.array_equal(self.units, numbered(self.units)))
            and (self.units is None or len(self.units) == len(self.truth))
            and (self.class_sizes is None or self.class_sizes.shape == (len(self.classes),))
            and isinstance(self.group_column, str)
        ):
            raise ValueError("The held-out predictions do not fit together.")

    @classmethod
    def of(cls, corpus: Corpus, run: Evaluation, classes: tuple[str, ...]) -> "HeldOut":
        """Keeps one row for a text and its near copies, and none if the tested model learned from one of them."""
        folds = folds_of(corpus, run.split, run.folds_digest)
        with collecting_notices():
            rows = usable_rows(corpus)
            unsupported = np.isin(run.positions, rows[novelty_among(corpus, run.recipe, rows) == 1])
        # Checked here again, since a run in format 1 tested on near copies and on rows from the queue.
        copies, fair = near_copies_in(corpus), replace(run.split, format_1=False).truth(corpus).labelled.copy()
        for fold in folds:
            fair[fold.test] &= ~np.isin(copies[fold.test], copies[fold.train])
        new = np.random.default_rng(0).permutation(np.flatnonzero(fair[run.positions]))
        kept = np.sort(new[np.unique(copies[run.positions[new]], return_index=True)[1]])
        predicted = run.prediction.only(~unsupported)
        return cls(
            classes,
            run.truth.take(kept).under_classes(classes).values,
            predicted.take(kept).under_classes(classes).values,
            run.confidence[kept].round(DECIMALS),
            run.split_title,
            float(np.mean([len(fold.train) for fold in folds]) / len(rows)),
            numbered(run.units[kept]) if run.split.by_group else None,
            run.split.column if run.split.by_group else "",
            corpus.labels.take(rows).under_classes(classes).sizes(),
        )

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def labels(self) -> Labels:
        return Labels(self.truth, self.classes, target=Target.SEVERAL if self.truth.ndim == 2 else Target.ONE)

    @property
    def prediction(self) -> Labels:
        return self.labels.with_values(self.predicted)

    @property
    def right(self) -> Mask:
        return self.labels.same_as(self.prediction)

    def view_of(self, name: str) -> "HeldOut":
        """Returns the test of one yes-or-no question, as in `Labels.view_of`. The confidence stays the row's."""
        truth, predicted = self.labels.view_of(name), self.prediction.view_of(name)
        return replace(self, classes=truth.classes, truth=truth.codes, predicted=predicted.codes, class_sizes=None)

    @cached_property
    def digest(self) -> str:
        return digest(self.classes, self.truth, self.predicted, self.confidence, self.learned_share, self.units)


def why_untestable(corpus: Corpus) -> Message | None:
    """Returns why the default split cannot test a model on these labels, or None if it can."""

    def find() -> Message | None:
        try:
            with collecting_notices():
                (split := Split.default_for(corpus)).check_testable(corpus)
                split.make_folds(corpus.take(_some_rows_of_each_class(corpus.labels)))
        except InputError as error:
            return error.message
        return None

    return memo(digest("untestable", corpus.text_digest, corpus.labels.digest, corpus.labels.picked), find)


def _some_rows_of_each_class(labels: Labels) -> Ints:
    """Returns a limited number of rows, as looking for near copies in a large corpus would make a page wait."""
    kinds = pl.DataFrame({"code": labels.checked.strata, "tested": labels.testable().strata}).with_row_index()
    return kinds.filter(pl.int_range(pl.len()).over("code", "tested") < _ROWS_TO_TRY)["index"].to_numpy()
