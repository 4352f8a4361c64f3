"""Text to tokens."""

import polars as pl

from textlab.core import Tokens


class Tokeniser:
    def transform(self, texts: pl.Series) -> Tokens:
        return Tokens.from_lists(texts.str.extract_all(r"\w+(?:['’]\w+)*|[^\w\s]"))


class Lowercase:
    def transform(self, tokens: Tokens) -> Tokens:
        return tokens.replace_words(tokens.vocabulary.str.to_lowercase())
