"""How each page is set to a case."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.support.vectors import tiny_vectors
from tests.sweep import corpora
from tests.sweep.cases import TINY_VECTORS
from textlab import catalog
from textlab.classify.classical.methods import LINEAR_SVM
from textlab.classify.methods import MAIN_MENU
from textlab.core import Kind, Stage
from textlab.embeddings.methods import PRETRAINED_VECTORS
from textlab.embeddings.static.library import Loaded
from textlab.jobs import pretrained
from textlab.preprocess.methods import PHRASES, STOP_WORDS, TOKENISE, VOCABULARY
from textlab.terms.methods import BM25, CHAR_NGRAMS, CHAR_TFIDF, DELTA_TFIDF, NGRAMS, TFIDF
from textlab.ui.clusters.state import k_key

_KMEANS = catalog.find("cluster/kmeans")
_LISTS = {PHRASES: {"phrases": "credit card"}, VOCABULARY: {"hidden": "order"}}


@dataclass(frozen=True)
class Driver:
    page: str
    takes: Callable
    """Whether this page is a way to a case."""
    fill: Callable
    result: str
    """A kind of element that only a result draws."""
    views: str = ""
    """The key of the result's tabs."""


def drivers_for(case):
    return [driver for driver in DRIVERS if driver.takes(case)]


def _open(visit, page, case):
    if case.method == PRETRAINED_VECTORS or case.settings.get("vectors") == TINY_VECTORS:
        pretrained.keep(visit.workspace, Loaded.of(TINY_VECTORS, tiny_vectors()))  # The newest set is the chosen one.
    return visit.open(page, corpora.corpus(case.corpus))


def _form(case, but=()):
    return {f"{case.method.id}.{name}": value for name, value in case.settings.items() if name not in ("vectors", *but)}


def _choose_model(visit, case, model):
    split = f"{corpora.corpus(case.corpus).text_digest[:8]}.kind"
    if _open(visit, "train", case).inputs() and model not in MAIN_MENU:
        visit.at.button(f"choose-{model.id}").click()
    return visit.fill({split: "holdout"}).fill({"train.model": model.name})


def _train(visit, case):
    _choose_model(visit, case, case.method).fill(_form(case))


def _as_features(visit, case):
    """Before a linear SVM, which also applies it to new rows; or, with no labels, before k-means."""
    if case.corpus == corpora.UNLABELLED:
        visit.workspace.settings.set("clusters.view", "silhouettes")  # It has a score, as the Train page does.
        _open(visit, "clusters", case).fill({"clusters.method": _KMEANS.name})
    else:
        _choose_model(visit, case, LINEAR_SVM)
    if case.method in catalog.representations(LINEAR_SVM):
        visit.fill({"features": case.method.name})
    else:
        visit.fill({"features": TFIDF.name}).fill({"reduction": case.method.name})
    visit.fill(_form(case))


def _needs_features_form(case):
    if case.method.stage is Stage.TERMS:
        return True
    if case.method.stage is Stage.REDUCE:
        return case.method.handles_new and not (case.settings and _is_on_map(case))
    return case.method.stage is Stage.EMBEDDINGS and not case.settings


def _is_on_map(case):
    drawable = case.settings.get("dimensions", 2) in (2, 3) and "unit_length" not in case.settings
    return case.method.stage is Stage.REDUCE and drawable


def _map(visit, case):
    view = f"{case.settings.get('dimensions', 2)}-d"
    _open(visit, "map", case).fill({"map.first.method": case.method.name, "map.view": view})
    visit.fill(_form(case, but=["dimensions"]))


def _clusters(visit, case):
    _open(visit, "clusters", case).fill({"clusters.method": case.method.name})
    number = {k_key(corpora.corpus(case.corpus)): case.settings["k"]} if "k" in case.settings else {}
    visit.fill(_form(case, but=["k"]) | number)


def _embeddings(visit, case):
    _open(visit, "embeddings", case).fill({"embeddings.model": case.method.name}).fill(_form(case))


def _is_on_terms(case):
    """Its menus hold only some lengths of n-gram, and the delta weights only where there are classes."""
    if case.method in (NGRAMS, CHAR_NGRAMS):
        return case.settings.keys() <= {"longest", "min_documents", "max_share"}
    return case.method in (TFIDF, CHAR_TFIDF, BM25) or (
        case.method == DELTA_TFIDF and case.corpus != corpora.UNLABELLED
    )


def _terms(visit, case):
    counter, settings = case.method.chain()[0].method, dict(case.settings)
    unit = "characters" if counter == CHAR_NGRAMS else "words"
    visit.workspace.settings.set("terms.view", "weighting")  # It has no tab until it is chosen under “More”.
    _open(visit, "terms", case).fill({"terms.unit": unit})
    if case.method.gives is Kind.WEIGHTS:
        settings = {name: case.method.param(name).default for name in ("tf", "idf", "norm")} | settings
    renamed = {
        "longest": lambda value: (f"lengths.{counter.id}", str(value)),
        "min_documents": lambda value: ("least", value),
        "max_share": lambda value: ("most", round(100 * value)),
    }
    pairs = (renamed[name](value) if name in renamed else (name, value) for name, value in settings.items())
    visit.fill({f"terms.{name}": value for name, value in pairs})


def _preprocess(visit, case):
    def fill(key, value):
        for group in ("Clean up", "Tokenise", "Word forms"):
            if visit.input(key) is None:  # AppTest cannot click an expander.
                visit.open("preprocess", settings={f"preprocess.open.{group}": True})
        visit.fill({key: value})

    switch, settings = f"step-{case.method.id}", dict(case.settings)
    _open(visit, "preprocess", case)
    if case.method in _LISTS:  # Such a step has no switch: it is on once its list has an entry.
        fill("preprocess.view", "vocabulary")
        settings |= _LISTS[case.method]
    elif case.method != TOKENISE:
        fill(switch, not settings.pop("exploring_only", False))  # That setting is the stop words' switch, turned off.
    if case.method == STOP_WORDS:
        fill("preprocess.view", "stop-words")
    for name, value in settings.items():
        fill(f"{switch}-{name}", list(value) if isinstance(value, tuple) else value)


def _tagging(visit, case):
    _open(visit, "tagging", case).at.file_uploader[0].upload(f"{case.corpus}.conll", corpora.tagged_file(case.corpus))
    if not visit.run().problems:
        visit.fill(_form(case))


def _of(stage):
    return lambda case: case.method.stage is stage


DRIVERS = (
    Driver("Train", _of(Stage.CLASSIFY), _train, "metric"),
    Driver("Map", _is_on_map, _map, "bidi_component"),
    Driver("Clusters", _of(Stage.CLUSTER), _clusters, "plotly_chart", "clusters.view"),
    Driver("Embeddings", _of(Stage.EMBEDDINGS), _embeddings, "plotly_chart", "embeddings.view"),
    Driver("Terms", _is_on_terms, _terms, "latex", "terms.view"),
    Driver("Preprocess", _of(Stage.PREPROCESS), _preprocess, "metric"),
    Driver("Tagging", _of(Stage.TAG), _tagging, "metric", "tagging.view"),
    Driver("Features", _needs_features_form, _as_features, "metric"),
)
