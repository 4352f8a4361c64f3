"""The cleaned text and the tokens, as columns to take away."""

import polars as pl
import pyarrow as pa

from textlab.core import Corpus, Steps
from textlab.preprocess.preparation import cleaners_of, output_of, tokens_of


def prepared_columns(corpus: Corpus, preparation: Steps) -> pl.DataFrame:
    """cleaned_text, as the tokeniser receives it; and tokens, with a space between them."""
    tokens = tokens_of(preparation, corpus.documents)
    words = tokens.vocabulary.gather(tokens.ids).to_arrow()
    lists = pl.Series(pa.LargeListArray.from_arrays(tokens.offsets, words))
    cleaned = output_of(cleaners_of(preparation), corpus.documents)
    return pl.DataFrame({"cleaned_text": cleaned, "tokens": lists.list.join(" ")})
