"""doc2vec (Le & Mikolov 2014), by gensim.

Training documents are inferred afresh, as new ones are, so that a classifier meets the same kind of vector in both.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from textlab.core import Floats, Ints, Mask, Tokens
from textlab.core.progress import report, span
from textlab.embeddings.gensim_training import (
    LONGEST_PIECE,
    Plan,
    own_copy,
    pieces,
    sample_threshold,
    set_vocabulary,
    shuffled,
    train,
)
from textlab.embeddings.pooling import centre_of, centred
from textlab.embeddings.sizing import Vocabulary, notice_if_small
from textlab.embeddings.vectors import WordVectors

MEMORY = "PV-DM"
INFERENCE_RATES = np.linspace(0.05, 0.001, 20).tolist()
_TRAINING_SHARE = 0.75


@dataclass
class Doc2Vec:
    architecture: str
    dimensions: int | None
    window: int | None
    epochs: int | None
    min_count: int | None
    seed: int

    def fit(self, tokens: Tokens, codes: Ints | None = None) -> Self:
        self.fit_transform(tokens)
        return self

    def fit_transform(self, tokens: Tokens, codes: Ints | None = None) -> Floats:
        from gensim.models.doc2vec import TaggedDocument

        notice_if_small(len(tokens.ids))
        plan = Plan.of(tokens, self.dimensions, self.window, self.epochs, self.min_count)
        model = self._new_model(plan.gensim_options(self.seed))
        model.dv.index_to_key = list(range(len(tokens)))
        set_vocabulary(model, plan.vocabulary)
        texts = [TaggedDocument(words, [position]) for position, words in pieces(plan.tokens)]
        with span(0, _TRAINING_SHARE):
            train(model, shuffled(texts, self.seed), plan.epochs)
        self.word_vectors_ = WordVectors(plan.vocabulary.words, model.wv.vectors)
        self.counts_, self.output_weights_, self.used_ = plan.vocabulary.counts, model.syn1neg, plan.summary()
        with span(_TRAINING_SHARE, 1):
            vectors, has_words = self._infer(tokens)
        self.centre_ = centre_of(vectors, has_words)
        return centred(vectors, has_words, self.centre_)

    def transform(self, tokens: Tokens) -> Floats:
        return centred(*self._infer(tokens), self.centre_)

    def _new_model(self, options: dict[str, Any]) -> Any:
        from gensim import models

        return models.Doc2Vec(dm=int(self.architecture == MEMORY), dbow_words=1, **options)

    def _trained_model(self, vocabulary: Vocabulary) -> Any:
        options = {"window": self.used_["window"], "sample": sample_threshold(vocabulary), "min_count": 1}
        model = self._new_model(options | {"vector_size": self.word_vectors_.dimensions, "sorted_vocab": 0})
        set_vocabulary(model, vocabulary)
        # Assigned into gensim's own arrays, so that a damaged file fails here and not in compiled code.
        model.wv.vectors[:], model.syn1neg[:] = own_copy(self.word_vectors_.vectors), own_copy(self.output_weights_)
        return model

    def _infer(self, tokens: Tokens) -> tuple[Floats, Mask]:
        """gensim's `infer_vector` starts from Python's salted hash and shares one random stream, so never repeats."""
        from gensim.models.doc2vec_inner import train_document_dbow, train_document_dm

        vocabulary = Vocabulary(self.word_vectors_.words, self.counts_)
        model, known = self._trained_model(vocabulary), vocabulary.restrict(tokens)
        step = train_document_dm if self.architecture == MEMORY else train_document_dbow
        vectors = np.zeros((len(tokens), self.word_vectors_.dimensions), np.float32)
        frozen = {"learn_words": False, "learn_hidden": False, "doctags_lockf": np.ones(1, np.float32)}
        work = np.zeros(vectors.shape[1], np.float32)
        for position, words in enumerate(known.to_lists()):
            if position % 100 == 0:
                report(position / len(tokens), "Placing the documents")
            model.random.seed(self.seed)
            for rate in INFERENCE_RATES if words else ():
                step(model, words[:LONGEST_PIECE], [position], rate, work, doctag_vectors=vectors, **frozen)
        return vectors, known.lengths > 0
