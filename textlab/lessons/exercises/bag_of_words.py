"""Exercises on the bag of words: the matrix, the cosine, and what the counts forget."""

from math import factorial, prod

import numpy as np

from textlab.core import Message
from textlab.embeddings.similarity import similarities
from textlab.lessons.exercises.drawing import NOUNS, counted, keywords, sentences, some
from textlab.lessons.exercises.problem import Exercise, Problem, Random, share, whole
from textlab.lessons.exercises.writing import added, cosine, dot, listing, texts_table
from textlab.lessons.texts import COUNT_WORDS, typed
from textlab.terms.counts import counts_of


def matrix(random: Random) -> Problem:
    texts = sentences(random, int(random.integers(3, 5)))
    terms = counts_of(typed(*texts), COUNT_WORDS)
    (rows, columns), filled = terms.counts.shape, terms.counts.nnz
    return Problem(
        Message("Make the document-term matrix of these texts, with one column for each word."),
        [texts_table(texts)],
        [
            whole(Message("Number of columns"), columns, listing(terms.names)),
            whole(Message("Cells that are not 0"), filled, added(np.diff(terms.counts.indptr))),
            share(Message("Sparsity"), 1 - filled / (rows * columns), f"1 − {filled} / ({rows} × {columns})"),
        ],
    )


def angle(random: Random) -> Problem | None:
    words = some(random, NOUNS, 3)
    counts = counted(texts := keywords(random, words, 2, 7), words)
    if not 0.1 < (similarity := similarities(counts.astype(np.float32))[0, 1]) < 0.97:
        return None
    return Problem(
        Message("Each text is a vector of word counts. How alike are the two?"),
        [texts_table(texts)],
        [
            whole(Message("Dot product"), counts[0] @ counts[1], dot(*counts)),
            share(Message("Cosine"), similarity, cosine(*counts)),
        ],
    )


def orders(random: Random) -> Problem | None:
    (text,) = keywords(random, some(random, NOUNS, 5), 1, 9)
    terms = counts_of(typed(text), COUNT_WORDS)
    counts = terms.counts.data.astype(int).tolist()
    if max(counts) < 2 or len(counts) < 3:
        return None
    ways = factorial(sum(counts)) // prod(map(factorial, counts))
    return Problem(
        Message("How many different sequences of words, this one included, have the same bag as “{text}”?", text=text),
        [],
        [
            whole(Message("Different words in the bag"), len(counts), listing(terms.names)),
            whole(Message("Sequences"), ways, f"{sum(counts)}! / ({' × '.join(f'{count}!' for count in counts)})"),
        ],
    )


EXERCISES = {
    "matrix": Exercise(
        Message("Build the matrix"),
        Message("A word that a text repeats fills only one cell. Sparsity is the share of all cells that are 0."),
        matrix,
    ),
    "cosine": Exercise(
        Message("The cosine of two texts"),
        Message(
            "Divide the dot product by both lengths. A length is the square root of the sum of the squared counts."
        ),
        angle,
    ),
    "orders": Exercise(
        Message("Texts with the same bag"),
        Message("n words have n! orders. Swapping equal words changes nothing, so divide by each count's factorial."),
        orders,
    ),
}
