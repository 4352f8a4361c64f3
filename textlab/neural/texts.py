"""Networks that read the raw text."""

from dataclasses import dataclass

import polars as pl

from textlab.core import InputError, Ints
from textlab.neural.augmentation import augmented_texts, synonyms_for
from textlab.neural.classifier import NetworkClassifier


@dataclass(eq=False, kw_only=True)
class TextNetworkClassifier(NetworkClassifier):
    augment: int
    thesaurus: str
    vectors: str

    def with_copies(self, texts: pl.Series, codes: Ints, reach: int) -> tuple[pl.Series, Ints]:
        """The texts, and any augmented copies of their first `reach` characters."""
        if not texts.str.contains(r"\S").any():
            raise InputError("Every document is empty; choose another text column.")
        if not self.augment:
            return texts, codes
        texts = texts.str.strip_chars().str.head(reach)
        synonyms = synonyms_for(texts, self.thesaurus, self.vectors, self.seed)
        return augmented_texts(texts, codes, synonyms, self.augment, self.seed)
