"""What to try, derived from each method's declaration."""

from dataclasses import dataclass
from itertools import product

from tests.sweep import corpora
from textlab.classify.methods import NEURAL
from textlab.classify.networks.settings import SPARE_WORDS, VARIANT
from textlab.core import Method, Stage
from textlab.preprocess.methods import NOUNS

TINY_VECTORS = "tiny"

_ORDER = (Stage.CLASSIFY, Stage.REDUCE, Stage.CLUSTER, Stage.EMBEDDINGS, Stage.TERMS, Stage.PREPROCESS)


@dataclass(frozen=True)
class Case:
    method: Method
    corpus: str
    settings: dict
    """Only those to be set; the rest stay as the page offers them."""

    def __str__(self):
        settings = " ".join(f"{name}={_written(value)}" for name, value in self.settings.items())
        return f"{self.method.name} [{self.corpus}] {settings or 'defaults'}"

    @property
    def has_high_end(self):
        return any(self.settings.get(param.name) == param.bounds[1] for param in self.method.params if param.bounds)


def cases_of(methods, thorough=False):
    """Every default comes first, and the networks' ranges last, as they are slow."""
    cases = {}
    for method, corpus in product(methods, corpora.NAMES):
        if method == NOUNS and corpus != corpora.KOREAN:  # The page offers it only for Korean and Chinese.
            continue
        refused = method.uses_labels and corpus == corpora.UNLABELLED
        singly = _one_at_a_time(method) if corpus == corpora.TWELVE or (thorough and not refused) else ()
        for settings in ({}, *singly, *_together(method)):
            case = Case(method, corpus, settings)
            cases[str(case)] = case
    return sorted(cases.values(), key=_place)


def _place(case):
    stage = _ORDER.index(case.method.stage) if case.method.stage in _ORDER else len(_ORDER)
    return bool(case.settings), case.method in NEURAL, stage


def _one_at_a_time(method):
    for param in method.params:
        for value in _values(method, param):
            yield _companions(method, param) | {param.name: value}


def _together(method):
    numbers = [param for param in method.params if param.bounds and not _companions(method, param)]
    return [{param.name: param.type(param.bounds[end]) for param in numbers} for end in (0, 1)]


def _values(method, param):
    if param.bounds:
        in_space = [3] * (method.stage is Stage.REDUCE and param.name == "dimensions")
        return [*map(param.type, param.bounds), *in_space]
    if param.type is bool:
        return [not param.default]
    if param.choices and param.type is tuple:
        return [(), *((choice,) for choice in param.choices), param.choices]
    return [choice for choice in param.choices if choice != param.default]


def _companions(method, param):
    """The settings without which this one is hidden, or does nothing."""
    if param == SPARE_WORDS and VARIANT.name in method.step().settings:
        return {VARIANT.name: "non-static", "vectors": TINY_VECTORS}
    if method.stage is Stage.TERMS and param.name in ("k1", "b"):
        return {"tf": "bm25"}
    if method.stage is Stage.TERMS and param.name == "base":
        return {"tf": "log"}
    return {"by": "korean"} if param.name == "korean_parts" else {}


def _written(value):
    return f"({','.join(value)})" if isinstance(value, tuple) else value
