"""The public API, which `textlab` itself hands out. It must stay compatible, so it stays small."""

from textlab.api.classifier import Classifier, load_model
from textlab.api.corpora import make_corpus, read_corpus
from textlab.api.recipes import join, load_vectors, make_recipe, step
from textlab.api.runs import Run, evaluate_model, train_model
from textlab.core import InputError
from textlab.evaluate.splits import Split

__all__ = [
    "Classifier",
    "InputError",
    "Run",
    "Split",
    "evaluate_model",
    "join",
    "load_model",
    "load_vectors",
    "make_corpus",
    "make_recipe",
    "read_corpus",
    "step",
    "train_model",
]
