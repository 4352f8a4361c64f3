import pytest

from tests.support.corpora import tiny_corpus
from textlab.core import Corpus
from textlab.workspace.workspace import Workspace


@pytest.fixture
def half_labelled():
    """Rows 1 to 30 have labels: billing, delivery and technical in turn."""
    full = tiny_corpus()
    return Corpus.from_texts(full.texts, [*full.labels.names()[:30], *[None] * 30], "Half")


@pytest.fixture
def workspace(tmp_path, half_labelled):
    made = Workspace(tmp_path)
    made.load_corpus(half_labelled)
    return made
