"""A fitted recipe, applied to documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from textlab.core.arrays import Floats, Ints
from textlab.core.documents import Documents
from textlab.core.errors import InputError
from textlab.core.flow import Flow
from textlab.core.method import Kind, Step
from textlab.core.recipe import Recipe, Steps


@dataclass(frozen=True, eq=False)
class Source:
    """The input of a method that fits recipes of its own: documents, and how the user wants them prepared."""

    documents: Documents
    preparation: Steps

    def __len__(self) -> int:
        return len(self.documents)

    def take(self, positions: Ints) -> "Source":
        return replace(self, documents=self.documents.take(positions))


@dataclass(frozen=True, eq=False)
class FittedStep:
    step: Step
    estimator: Any
    key: str
    """Covers the step and everything that it learned from."""


@dataclass(frozen=True, eq=False)
class FittedJoin:
    branches: "tuple[Fitted, ...]"


Fitted = tuple[FittedStep | FittedJoin, ...]


@dataclass(frozen=True, eq=False)
class Model:
    recipe: Recipe
    fitted: Fitted
    classes: tuple[str, ...] = ()
    """The classes of the training rows, in the order of `predict_proba`'s columns."""

    @property
    def estimator(self) -> Any:
        """The last step's estimator."""
        return list(fitted_steps(self.fitted))[-1].estimator

    def transform(self, documents: Documents | Iterable[str]) -> Any:
        """The last step's output, for a recipe that ends in tokens or a matrix."""
        return flow_through(self.fitted, Flow.of(_as_documents(documents))).value()

    def last_input(self, documents: Documents | Iterable[str]) -> Any:
        """What the last step receives for these documents."""
        documents = _as_documents(documents)
        if Kind.SOURCE in self.recipe.method.takes:
            return Source(documents, self.recipe.steps[:-1])
        return flow_through(self.fitted[:-1], Flow.of(documents)).value()

    def last_input_names(self) -> pl.Series | None:
        """The term behind each column of `last_input`; None where columns are not terms."""
        return column_names(self.fitted[:-1])

    def column_names(self) -> pl.Series | None:
        """The term behind each column of `transform`; None where columns are not terms."""
        return column_names(self.fitted)

    def predict_proba(self, documents: Documents | Iterable[str]) -> Floats:
        """One row a document and one column a class."""
        documents = _as_documents(documents)
        if not len(documents):
            return np.zeros((0, len(self.classes)))
        return np.asarray(self.estimator.predict_proba(self.last_input(documents)), np.float64)

    def predict(self, documents: Documents | Iterable[str]) -> list[str]:
        return [self.classes[code] for code in self.predict_proba(documents).argmax(axis=1)]


def fitted_steps(fitted: Fitted) -> Iterator[FittedStep]:
    """In the order of `Recipe.all_steps`."""
    for part in fitted:
        if isinstance(part, FittedJoin):
            for branch in part.branches:
                yield from fitted_steps(branch)
        else:
            yield part


def flow_through(fitted: Fitted, flow: Flow) -> Flow:
    for part in fitted:
        if isinstance(part, FittedJoin):
            flow = Flow.joined([flow_through(branch, flow) for branch in part.branches])
        elif part.step.method.handles_new:
            flow = flow.through(part.key, part.estimator.transform, learned=part.step.method.learns)
        else:
            raise InputError(f"{part.step.method.title} cannot handle new documents; choose another method.")
    return flow


def column_names(fitted: Fitted, names: pl.Series | None = None) -> pl.Series | None:
    """Follows each estimator's `term_names(names before it)`; a step without one ends the trail."""
    for part in fitted:
        if isinstance(part, FittedJoin):
            branches = [column_names(branch, names) for branch in part.branches]
            named = [branch for branch in branches if branch is not None]
            names = pl.concat(named) if len(named) == len(branches) else None
        else:
            names = part.estimator.term_names(names) if hasattr(part.estimator, "term_names") else None
    return names


def _as_documents(documents: Documents | Iterable[str]) -> Documents:
    if isinstance(documents, str):
        raise TypeError("Pass a list of texts, not one string.")
    return documents if isinstance(documents, Documents) else Documents.of(documents)
