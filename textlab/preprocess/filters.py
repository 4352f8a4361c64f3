"""Steps that change each word by itself, and so work on the vocabulary rather than on the text."""

from dataclasses import dataclass

import polars as pl

from textlab.core import Tokens
from textlab.preprocess.normalising import standard

_MEANINGFUL = r"[\p{L}\p{N}\p{Emoji_Presentation}[\p{Extended_Pictographic}--[©®™‼⁉]]]"
_OPENERS = "\"'([{«“‘¿¡（「『《【"
_CLOSERS = "\"')]}»”’.,;:!?…）」』》】，。；：！？、"


class Lowercase:
    def transform(self, tokens: Tokens) -> Tokens:
        return tokens.replace_words(tokens.vocabulary.str.to_lowercase())


@dataclass
class PunctuationRemover:
    kept: tuple[str, ...]

    def transform(self, tokens: Tokens) -> Tokens:
        words = tokens.vocabulary
        # The whitespace tokeniser leaves marks on their words.
        trimmed = words.str.strip_chars_start(_OPENERS).str.strip_chars_end(_CLOSERS)
        meaningful = trimmed.set(~words.str.contains(_MEANINGFUL), None)
        return tokens.replace_words(words.zip_with(words.is_in([*self.kept, *standard(self.kept)]), meaningful))


@dataclass
class Stemmer:
    algorithm: str
    language: str

    def transform(self, tokens: Tokens) -> Tokens:
        import Stemmer as snowball

        stemmer = snowball.Stemmer("porter" if self.algorithm == "porter" else self.language, 0)
        stems = pl.Series(stemmer.stemWords(tokens.vocabulary.to_list()), dtype=pl.String)
        # Porter cuts the word "s" to nothing.
        return tokens.replace_words(stems.zip_with(stems != "", tokens.vocabulary))
