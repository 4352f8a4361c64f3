"""A trained classifier as one file."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from textlab.core import Corpus, InputError, Kind, Model, Recipe
from textlab.core.progress import collecting_notices
from textlab.evaluate.evaluation import fit_fold, whole_corpus_fold
from textlab.workspace.archive import read_archive, write_archive


@dataclass(frozen=True, eq=False)
class SavedModel:
    model: Model
    corpus_name: str
    text_columns: tuple[str, ...]
    training_rows: int
    scores: dict[str, float] = field(default_factory=dict)
    """Held-out scores of the same recipe, if it was evaluated."""
    notices: tuple[str, ...] = ()

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        write_archive(buffer, self, compress=True)
        return buffer.getvalue()


def train_final_model(corpus: Corpus, recipe: Recipe, scores: dict[str, float] | None = None) -> SavedModel:
    """Fit on every labelled row."""
    with collecting_notices() as notices:
        fold = whole_corpus_fold(corpus)
        recipe.check_suits(corpus)
        model = fit_fold(corpus, recipe, fold)
    return SavedModel(model, corpus.name, corpus.text_columns, len(fold.train), scores or {}, tuple(notices))


def read_model_file(file: BinaryIO | Path, name: str) -> SavedModel:
    saved = read_archive(file, name)
    if not (
        isinstance(saved, SavedModel) and isinstance(saved.model, Model) and saved.model.recipe.gives is Kind.CLASSES
    ):
        raise InputError(f"“{name}” is a TextLab file but not a model; choose a file saved from the Predict page.")
    return saved
