"""Networks small enough to learn a tiny corpus in a moment."""

from tests.support.corpora import tiny_corpus
from textlab import catalog
from textlab.core import fit

_SMALL = {"units": 16, "filters": 8, "dimensions": 16, "epochs": 4, "learning_rate": 0.02, "batch_size": 15}
_OWN = {
    "char-cnn": {"learning_rate": 0.003, "epochs": 6},
    "dbn": {"epochs": 12, "learning_rate": 0.05},
    "rmdl": {"epochs": 2},
    "transformer": {"learning_rate": 0.003},
}


def small(method, **settings):
    names = {param.name for param in method.params}
    usual = {name: value for name, value in _SMALL.items() if name in names}
    return method.step(**usual | _OWN.get(method.id, {}) | settings)


def trained(method, corpus=None, **settings):
    corpus = corpus or tiny_corpus()
    return fit(catalog.recipe_for(small(method, **settings)), corpus.documents, corpus.labels)
