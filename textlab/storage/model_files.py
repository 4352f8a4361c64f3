"""Writes a trained classifier or tagger as one file, and reads it back."""

import io
from pathlib import Path
from typing import BinaryIO

from textlab.core import InputError, Kind, Message, Model
from textlab.predict.final_model import SavedModel
from textlab.storage.archive import MAX_UNPACKED_BYTES, read_archive, write_archive
from textlab.tagging.tagger import Tagger


def model_bytes(model: SavedModel | Tagger) -> bytes:
    buffer = io.BytesIO()
    write_archive(buffer, model, compress=True)
    return buffer.getvalue()


def read_model_file(file: BinaryIO | Path, name: str, most_bytes: int = MAX_UNPACKED_BYTES) -> SavedModel:
    """Returns the classifier in a file. `name` is what error messages call the file."""
    saved = read_archive(file, name, most_bytes)
    if not (
        isinstance(saved, SavedModel) and isinstance(saved.model, Model) and saved.model.recipe.gives is Kind.CLASSES
    ):
        raise InputError(
            Message(
                "“{name}” is a TextLab file, but it is not a model. Choose a file that was saved on the Predict page.",
                name=name,
            )
        )
    return saved


def read_tagger_file(file: BinaryIO | Path, name: str, most_bytes: int = MAX_UNPACKED_BYTES) -> Tagger:
    """Returns the tagger in a file. A tagger checks its own arrays, and a fault in them counts as a damaged file."""
    tagger = read_archive(file, name, most_bytes)
    if not isinstance(tagger, Tagger):
        raise InputError(
            Message(
                "“{name}” is a TextLab file, but it is not a tagger. Choose a file that was saved on the "
                "Word tagging page.",
                name=name,
            )
        )
    return tagger
