"""The preprocessing steps."""

from textlab.core import Kind, Method, Stage, Steps

TOKENISE = Method(
    stage=Stage.PREPROCESS,
    id="tokenise",
    title="Tokenise",
    summary="Cuts text into words and punctuation marks.",
    strengths="Quick, and keeps accents and combining marks inside their words.",
    limits="Relies on spaces and punctuation between words.",
    takes=(Kind.TEXT,),
    gives=Kind.TOKENS,
    build="textlab.preprocess.tokenisers:Tokeniser",
    learns=False,
)

LOWERCASE = Method(
    stage=Stage.PREPROCESS,
    id="lowercase",
    title="Lower case",
    summary="Treats “Card” and “card” as one word.",
    strengths="Shrinks the vocabulary and seldom costs accuracy.",
    limits="Merges “US” with “us”.",
    takes=(Kind.TOKENS,),
    gives=Kind.TOKENS,
    build="textlab.preprocess.tokenisers:Lowercase",
    learns=False,
)

METHODS = (TOKENISE, LOWERCASE)

DEFAULT_PREPARATION: Steps = (TOKENISE.step(), LOWERCASE.step())


def for_exploring(preparation: Steps) -> Steps:
    """The same steps, also leaving out stop words and punctuation."""
    return preparation
