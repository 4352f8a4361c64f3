"""What the default report is asked for, and the results that several of its sections share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import plotly.graph_objects as go

from textlab.cluster.describing import default_themes
from textlab.cluster.result import Clustering
from textlab.cluster.topics.analysis import TopicAnalysis, analyse_topics
from textlab.core import Corpus, Ints, Labels, Matrix, Message, Procedure, Recipe, Stage, Steps, Tokens
from textlab.core.escaping import shortened
from textlab.core.folds import near_copies_in
from textlab.core.messages import closed_up, quoted, tr
from textlab.corpus.dates import parse_dates
from textlab.corpus.groups import Groups, by_class, by_column, by_date, suitable_periods
from textlab.export.findings.items import Item, figure_json
from textlab.export.findings.methods import corpus_procedure, preparation_procedure, versions_for
from textlab.predict.changes.sources import countable_rows, theme_changes
from textlab.predict.changes.verdicts import Changes
from textlab.predict.cross_fitting import cross_fitted, feature_recipe
from textlab.predict.prediction_powered import RandomSample
from textlab.preprocess.language import in_language
from textlab.preprocess.methods import DEFAULT_PREPARATION, GARBLED, HTML, for_exploring
from textlab.preprocess.noise import needed_cleaners
from textlab.preprocess.preparation import cleaned, nouns_only, steps_of, with_step
from textlab.terms.cooccurrence import windows_of
from textlab.terms.counts import TermCounts, corpus_tokens, counts_of
from textlab.terms.methods import NGRAMS
from textlab.terms.word_network import NetworkSettings, WordNetwork, word_network

PARTS = {
    "texts": Message("The texts"),
    "themes": Message("Themes"),
    "changes": Message("What changed"),
    "groups": Message("Who differs"),
    "frequencies": Message("Word frequencies"),
    "tf-idf": Message("TF-IDF"),
    "n-grams": Message("N-grams"),
    "network": Message("Word network"),
    "concor": Message("CONCOR"),
    "topics": Message("Topics"),
}
"""The sections, in their order."""
USUAL_TOP = 20

_LONGEST_QUOTE = 280


@dataclass(frozen=True, eq=False)
class Plan:
    preparation: Steps = DEFAULT_PREPARATION
    parts: tuple[str, ...] = tuple(PARTS)
    by: str = ""
    """The column whose groups are compared."""
    date: str = ""
    date_order: str = ""
    top: int = USUAL_TOP
    """The number of terms in each ranking."""
    nouns: bool = True
    """Whether to count only the nouns of Korean and Chinese."""
    cleans: bool = True
    """Whether to add the steps for garbled text, HTML and web addresses, if the texts need them."""
    topics: int | None = None
    encoders: tuple[str, ...] = ()
    seed: int = 0
    clustering: Clustering | None = None
    """The user's own themes or topic model, in place of a new one."""
    sample: RandomSample | None = None
    """What a project knows about how its rows were labelled."""


@dataclass(frozen=True, eq=False)
class Study:
    corpus: Corpus
    plan: Plan
    _compared: dict[Groups, Changes] = field(default_factory=dict)

    @cached_property
    def preparation(self) -> Steps:
        given = self.plan.preparation
        needed = needed_cleaners(self.corpus, given) if self.plan.cleans else ()
        return reduce(with_step, (method.step() for method in needed), given)

    @cached_property
    def steps(self) -> Steps:
        """From the texts to the terms that are counted."""
        steps = in_language(for_exploring(self.preparation), self.corpus.language)
        return nouns_only(steps, self.corpus.language) if self.plan.nouns else steps

    @cached_property
    def prepared(self) -> Procedure:
        return preparation_procedure(Recipe(self.steps).steps, self.corpus)

    @cached_property
    def tokens(self) -> Tokens:
        return corpus_tokens(self.corpus, self.steps)

    @cached_property
    def terms(self) -> TermCounts:
        return counts_of(self.tokens, NGRAMS.step(longest=1, min_documents=1))

    @cached_property
    def network(self) -> WordNetwork:
        return word_network(windows_of(self.corpus, self.steps), NetworkSettings(seed=self.plan.seed))

    @cached_property
    def themes(self) -> Clustering:
        if (own := self.plan.clustering) and own.topics is None:
            return own
        return default_themes(self.corpus, self.preparation, self.plan.encoders, self.plan.seed)

    @cached_property
    def topics(self) -> TopicAnalysis:
        if (own := self.plan.clustering) and own.topics is not None:
            return TopicAnalysis(own, own.topics, None)
        return analyse_topics(self.corpus, self.steps, self.plan.topics, self.plan.seed)

    def prepared_for(self, clustering: Clustering) -> list[Procedure]:
        """The user's own clustering may have had other steps than the rest of the report, or none."""
        steps = tuple(step for step in clustering.recipe.all_steps() if step.method.stage is Stage.PREPROCESS)
        return [preparation_procedure(steps, self.corpus)] if steps else []

    @cached_property
    def sample(self) -> RandomSample:
        return self.plan.sample or RandomSample.of(self.corpus.labels, self.corpus.has_text)

    @cached_property
    def probabilities(self) -> Matrix | None:
        """The cross-fitted probabilities behind an estimate of the labels' shares, if the sample gives one."""
        if not self.sample.gives_estimate:
            return None
        return cross_fitted(self.corpus, self.corpus.labels, feature_recipe(self.corpus, self.plan.preparation))

    @cached_property
    def labels(self) -> Labels:
        """The labels that can simply be counted. Those of rows that a model picked would distort the shares."""
        return self.sample.given.only(countable_rows(self.sample))

    @cached_property
    def periods(self) -> Groups | None:
        if not self.plan.date:
            return None
        dates = parse_dates(self.corpus.column(self.plan.date), self.plan.date_order)
        usual = suitable_periods(dates, None if self.corpus.owners is None else self.corpus.document_count)[1]
        return by_date(dates, usual)

    @cached_property
    def groups(self) -> Groups | None:
        if not self.plan.by:
            return None
        if self.by_label:
            return replace(by_class(self.labels), column=self.plan.by)
        return by_column(self.corpus, self.plan.by)

    @property
    def by_label(self) -> bool:
        return self.plan.by == (self.corpus.label_column or "label") and bool(self.corpus.labels.classes)

    @cached_property
    def units(self) -> Ints:
        return near_copies_in(self.corpus)

    def changes_of_themes(self, groups: Groups) -> Changes:
        if groups not in self._compared:
            themes = Labels(self.themes.assignments, self.themes.names)
            self._compared[groups] = theme_changes(self.corpus, themes, groups, self.units)
        return self._compared[groups]

    def section(self, part: str, *procedures: Procedure) -> "Section":
        return Section(part, (corpus_procedure(self.corpus), *procedures))

    def quotes(self, positions: Sequence[int] | Ints) -> tuple[tuple[str, str], ...]:
        """Returns the start of each text as its writer saw it, with its row in the file."""
        repairs = tuple(step for step in steps_of(self.preparation) if step.method in (GARBLED, HTML))
        texts, numbers = (
            cleaned(self.corpus.texts.gather(list(positions)), repairs),
            self.corpus.document_numbers[list(positions)],
        )
        return tuple(
            (shortened(text, _LONGEST_QUOTE), tr("row {row:,}", row=abs(number)))
            for text, number in zip(texts, numbers, strict=True)
        )


@dataclass(frozen=True)
class Section:
    """Makes the items of one section, which share their methods."""

    part: str
    procedures: tuple[Procedure, ...]

    def item(self, title: str = "", caption: object = "", figure: go.Figure | None = None, **parts: Any) -> Item:
        parts |= {"procedures": self.procedures, "versions": versions_for(self.procedures), "is_default": True}
        parts["finding"] = closed_up(parts.get("finding", ""))
        drawing = "" if figure is None else figure_json(figure)
        return Item(str(PARTS[self.part]), title, closed_up(caption), drawing, part=self.part, **parts)


def in_quotes(names: Iterable[object]) -> list[Message]:
    return [quoted(shortened(str(name), 60)) for name in names]
