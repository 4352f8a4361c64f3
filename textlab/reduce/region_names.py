"""Names for a map's regions, no two alike."""

from collections import Counter
from collections.abc import Sequence

FEWEST_TERMS = 2


def distinct_names(terms: Sequence[Sequence[str]], length: int = FEWEST_TERMS) -> list[str]:
    """Each region's first terms, or "" if it has none. A longer name begins with the terms of the shorter.

    Regions that open with the same terms, in any order, each take a further one or, failing that, their number.
    """
    openings = Counter(frozenset(words[:FEWEST_TERMS]) for words in terms)
    taken: set[frozenset[str]] = set()
    names = []
    for number, words in enumerate(terms, start=1):
        opening = words[:FEWEST_TERMS]
        if not words or openings[frozenset(opening)] == 1:
            names.append(", ".join(words[:length]))
            continue
        longer = ((*opening, word) for word in words[FEWEST_TERMS:])
        if chosen := next((name for name in longer if frozenset(name) not in taken), None):
            taken.add(frozenset(chosen))
        names.append(", ".join(chosen) if chosen else f"{', '.join(opening)} ({number})")
    return names
