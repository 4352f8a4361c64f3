"""A few rows as augmentation would change them."""

import numpy as np

from textlab.core import Corpus, InputError, Recipe, Tokens, fit_transform
from textlab.evaluate.splits import usable_rows
from textlab.neural.augmentation import NO_SYNONYMS, pieces_of, replacements, synonyms_for

EXAMPLES = 5
_ROWS_TRIED = 300
_TOKENS_SHOWN = 40
_CHARACTERS_SHOWN = 200

Example = tuple[int, list[tuple[str, str | None]]]
"""A row's position, and its first pieces, each with what replaces it or None. The pieces join up to a text."""


def preview(corpus: Corpus, preparation: Recipe, thesaurus: str, vectors: str) -> list[Example]:
    """`preparation` has no steps for a network that reads the raw text."""
    random = np.random.default_rng(preparation.seed)
    positions = random.permutation(usable_rows(corpus))
    # Without a thesaurus or pretrained vectors, the neighbours are learned from all the rows.
    documents = corpus.documents.take(positions[:_ROWS_TRIED] if thesaurus or vectors else positions)
    rows = fit_transform(preparation, documents)[1] if preparation.steps else documents.texts
    synonyms, examples = synonyms_for(rows, thesaurus, vectors, preparation.seed), list[Example]()
    for place, position in enumerate(positions[:_ROWS_TRIED].tolist()):
        if isinstance(rows, Tokens):
            pieces = [piece for word in rows.words(place)[:_TOKENS_SHOWN] for piece in (word, " ")]
        else:
            pieces = pieces_of(rows[place][:_CHARACTERS_SHOWN])
        if changes := replacements(pieces, synonyms, random):
            examples.append((position, [(piece, changes.get(at)) for at, piece in enumerate(pieces)]))
        if len(examples) == EXAMPLES:
            break
    if not examples:
        raise InputError(NO_SYNONYMS)
    return examples
