"""Which runs the page compares, and which one it shows in detail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import UNLABELLED, Corpus, Ints
from textlab.core.cache import memo
from textlab.core.escaping import numbered_repeats
from textlab.core.messages import tr, tr_plural
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.leaderboard import comparable_sets
from textlab.figures.classes import label_colour, shown_names
from textlab.ui.components import controls, session
from textlab.ui.components.runs import take_run_to_show

T = TypeVar("T")

RUN_KEY = "evaluate.shown.run"


@dataclass(frozen=True, eq=False)
class ShownRun:
    """The run that the page shows in detail, with the runs that it is compared with."""

    corpus: Corpus
    key: str
    runs: dict[str, Evaluation]
    """Every run on the same rows and split, best first; without the overlap, if the user left it out."""
    names: dict[str, str]
    stored_runs: dict[str, Evaluation]
    """The same runs with all their test rows."""
    score: str
    """The score that the leaderboard is ranked by."""

    @property
    def run(self) -> Evaluation:
        return self.runs[self.key]

    @property
    def stored(self) -> Evaluation:
        return self.stored_runs[self.key]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.run.truth.classes

    @property
    def has_current_labels(self) -> bool:
        return not self.run.outdated_for(self.corpus)

    @property
    def as_tested(self) -> Corpus:
        """The corpus with the labels that the run was scored against, and no others."""
        truth = self.run.truth
        values = np.full((len(self.corpus), *truth.values.shape[1:]), UNLABELLED, truth.values.dtype)
        values[self.run.positions] = truth.values
        return self.corpus.with_labels(truth.with_values(values))

    @property
    def is_binary(self) -> bool:
        """Whether each row has one of two classes, so that the results for one class mirror those for the other."""
        return len(self.classes) == 2 and not self.run.truth.several

    def colour(self, code: int) -> str:
        return label_colour(self.run.truth, code)

    def changed_labels(self, places: Ints) -> pl.Series:
        """Returns the present label of each of these test rows, or "" if it is the one that the test used."""
        now = shown_names(self.corpus.labels.checked.take(self.run.positions[places])).fill_null(tr("(no label)"))
        return now.set(now == shown_names(self.run.truth.take(places)), "")

    def with_run(self, key: str) -> "ShownRun":
        return replace(self, key=key)

    def widget_key(self, name: str) -> str:
        """Returns a key for a selection that must not carry over to another run."""
        return f"evaluate-{name}-{self.run.digest[:12]}"

    def latest(self, name: str, selections: Sequence[T | None]) -> T | None:
        """Returns the selection that the user made last, of those in several charts or tables."""
        key = self.widget_key(f"latest-{name}")
        before, chosen = st.session_state.get(key, ((), None))
        live = [selection for selection in selections if selection is not None]
        changed = [now for now, then in zip(selections, before, strict=False) if now not in (None, then)]
        chosen = next(iter(changed), chosen if chosen in live else next(iter(live), None))
        st.session_state[key] = (selections, chosen)
        return chosen


def comparable_runs(corpus: Corpus, runs: dict[str, Evaluation]) -> dict[str, Evaluation]:
    """Returns the set of runs that the user chose. After a new run, its own set is chosen."""
    settings, newest, sets = session.workspace().settings, next(reversed(runs)), comparable_sets(runs)
    if settings.get("evaluate.shown.newest") != newest:
        settings.forget("evaluate.shown.")
        settings.set("evaluate.shown.newest", newest)
    asked = take_run_to_show()
    for shared in (shared for shared in sets if asked in sets[shared]):
        settings.set("evaluate.shown.rows", shared)
        settings.set(RUN_KEY, asked)
    current_first = sorted(sets, key=lambda shared: bool(_any_of(sets[shared]).outdated_for(corpus)))
    titles = numbered_repeats({shared: _title(corpus, sets[shared]) for shared in current_first})
    help_text = tr("Runs can be compared only if they were trained and tested on the same rows.")
    return sets[controls.choice(tr("Tested on"), "evaluate.shown.rows", titles, help=help_text)]


def without_overlap_if_asked(runs: dict[str, Evaluation]) -> dict[str, Evaluation]:
    if not (run := _any_of(runs)).overlaps_in_part:
        return runs
    label = tr_plural(
        "Leave out the {count:,} test row whose text is also in the training rows",
        "Leave out the {count:,} test rows whose texts are also in the training rows",
        run.overlap.sum(),
    )
    help_text = tr("A model can answer those rows from memory. Published scores usually include them.")
    if not controls.remembered(st.toggle, label, "evaluate.no-overlap", False, help=help_text):
        return runs
    return {key: without_overlap(key, run) for key, run in runs.items()}


def without_overlap(key: str, run: Evaluation) -> Evaluation:
    return memo(f"without-overlap-{key}-{run.digest}-{run.seconds}", run.without_overlap)


def class_choice(
    shown: ShownRun, label: str, key: str, codes: list[int], others: Mapping[int, object] | None = None
) -> int:
    """Draws a menu of classes. Returns a class's code, or the negative key of one of `others`, which come first."""
    titles = dict(others or {}) | {code: shown.classes[code] for code in codes}
    default = codes[-1] if shown.is_binary and codes and not others else None
    key = f"evaluate.{key}.{shown.run.label_digest[:8]}"
    return controls.choice(label, key, titles, default)


def _any_of(runs: dict[str, Evaluation]) -> Evaluation:
    return next(iter(runs.values()))


def _title(corpus: Corpus, runs: dict[str, Evaluation]) -> str:
    run = _any_of(runs)
    facts = [
        run.outdated_for(corpus),
        run.split_title,
        tr("seed {seed}", seed=run.split.seed) if run.split.seed else None,
        tr_plural("{count:,} row", "{count:,} rows", len(run.positions)),
        tr_plural("{count:,} run", "{count:,} runs", len(runs)),
    ]
    return " · ".join(str(fact) for fact in facts if fact)
