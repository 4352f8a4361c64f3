"""The limits on tagged input. docs/tagging.md states them."""

FILE_BYTES = 60 * 2**20
TOKENS = 1_500_000
SENTENCE_TOKENS = 2_000
TAGS = 200
EXTRA_COLUMNS = 3
FEWEST_SENTENCES = 5
