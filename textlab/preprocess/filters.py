"""Steps that change each word by itself, and so work on the vocabulary rather than on the text."""

from dataclasses import dataclass

import polars as pl

from textlab.core import Tokens
from textlab.core.progress import report
from textlab.preprocess.normalising import standard

LANGUAGES = {
    **{"english": "en", "danish": "da", "dutch": "nl", "finnish": "fi", "french": "fr", "german": "de"},
    **{"hungarian": "hu", "indonesian": "id", "italian": "it", "norwegian": "nb", "portuguese": "pt"},
    **{"romanian": "ro", "russian": "ru", "spanish": "es", "swedish": "sv", "turkish": "tr"},
}
"""Those with both a stemmer and a lemmatiser."""

_MEANINGFUL = r"[\p{L}\p{N}\p{Emoji_Presentation}[\p{Extended_Pictographic}--[©®™‼⁉]]]"
_REPORT_EVERY = 5000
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


@dataclass
class Lemmatiser:
    language: str

    def transform(self, tokens: Tokens) -> Tokens:
        from simplemma import lemmatize

        lemmas = tokens.vocabulary.to_list()
        # Letters only: simplemma would turn "don't" into "do".
        places = tokens.vocabulary.str.contains(r"^[\p{Latin}\p{Cyrillic}]{2,50}$").arg_true()
        for done, place in enumerate(places):
            if done % _REPORT_EVERY == 0:
                report(done / len(places), "Finding lemmas")
            lemma = lemmatize(lemmas[place], LANGUAGES[self.language])
            lemmas[place] = lemma.lower() if lemmas[place].islower() else lemma
        return tokens.replace_words(pl.Series(lemmas, dtype=pl.String))
