"""The files that go with a run's script: its data, its recipe, and whatever the recipe names by digest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from textlab.classify.neural_params import THESAURUS
from textlab.core import InputError, Param, Recipe
from textlab.embeddings import library
from textlab.embeddings.params import VECTORS
from textlab.embeddings.vector_files import write_vectors
from textlab.embeddings.vectors import WordVectors
from textlab.neural import thesaurus
from textlab.neural.thesaurus import write_thesaurus

DATA_FILE = "data.parquet"
RECIPE_FILE = "recipe.json"
SCRIPT_FILE = "run.py"


@dataclass(frozen=True)
class AttachmentKind:
    param: Param
    """The setting that names one."""
    file: str
    variable: str
    """In the script; the command's option is called the same."""
    loader: str
    """The function of the public API that reads the file."""
    cache_key: Callable[[str], str]
    to_bytes: Callable[[Any], bytes]


@dataclass(frozen=True)
class Attachment:
    kind: AttachmentKind
    name: str
    """What the recipe calls it."""

    @property
    def key(self) -> str:
        return self.kind.cache_key(self.name)

    @property
    def title(self) -> str:
        return library.title_of(self.name)


def _vector_file(vectors: WordVectors) -> bytes:
    # The format has no room for a space in a word, and the usual underscore could make it pose as a real token.
    return write_vectors(replace(vectors, words=vectors.words.str.replace_all(r"\s", "\ue000")), binary=True)


KINDS = (
    AttachmentKind(VECTORS, "vectors.bin", "vectors", "load_vectors", library.cache_key, _vector_file),
    AttachmentKind(THESAURUS, "thesaurus.dat", "thesaurus", "load_thesaurus", thesaurus.cache_key, write_thesaurus),
)


def attachments_of(recipe: Recipe) -> list[Attachment]:
    found = []
    for kind in KINDS:
        names = {step.settings[kind.param.name] for step in recipe.all_steps() if kind.param in step.method.params}
        if len(names) > 1:  # The command's option would give one file to every step.
            raise InputError(f"The steps of this run differ in their {kind.variable}, which no command can say.")
        found += [Attachment(kind, name) for name in names if name]
    return found
