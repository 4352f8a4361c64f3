"""The declaration of the CRF, and the limits on tagged files. It imports no heavy library."""

from textlab.core import Kind, Message, Method, Param, Stage

UNITS = {
    "words": Message("Words, with punctuation apart"),
    "spaces": Message("Whatever lies between spaces"),
    "characters": Message("Characters"),
    "chinese words": Message("Chinese words (jieba)"),
    "morphemes": Message("Korean morphemes as written (Kiwi)"),
    "morpheme forms": Message("Korean morphemes in their base forms (Kiwi)"),
}
"""What text can be cut into before it is tagged."""

# docs/tagging.md states these limits.
FILE_BYTES = 60 * 2**20
TOKENS = 1_500_000
SENTENCE_TOKENS = 2_000
TAGS = 200
EXTRA_COLUMNS = 3
FEWEST_SENTENCES = 5


CRF = Method(
    stage=Stage.TAG,
    id="crf",
    title=Message("Conditional random field (CRF)"),
    summary=Message(
        "Gives a tag to each token of a sentence. It looks at the token's spelling and its neighbours, and at which "
        "tags usually follow each other. It then picks the best sequence of tags for the whole sentence."
    ),
    formula=r"P(y \mid x) = \frac{1}{Z(x)} \exp \Big( \sum_{t=1}^{n} \sum_k w_{k, y_t} f_k(x, t) "
    r"+ \sum_{t=2}^{n} a_{y_{t-1}, y_t} \Big)",
    strengths=Message("It learns from a few hundred sentences in seconds, in any language. You can read every weight."),
    limits=Message(
        "It sees only two tokens on each side and knows only its training sentences, so it misses many new names. "
        "One span cannot lie inside another. Twice as many tags take about four times as long."
    ),
    citation="Lafferty, McCallum & Pereira 2001; trained with CRFsuite (Okazaki 2007)",
    takes=(Kind.TOKENS,),
    gives=Kind.TAGS,
    build="textlab.tagging.tagger:CrfTrainer",
    seeded=False,
    uses_labels=True,
    params=(
        Param(
            "window",
            2,
            Message("Neighbours on each side"),
            Message("How many tokens on each side a tag may depend on."),
            bounds=(0, 2),
        ),
        Param(
            "spelling",
            True,
            Message("Use spelling"),
            Message("Uses capitals, digits, and the first and last letters of each word. These help with new words."),
        ),
        Param(
            "columns",
            True,
            Message("Also learn with the extra columns"),
            Message(
                "Trains a second model that also reads the extra columns of the file. "
                "Plain text is always tagged from its words alone."
            ),
        ),
        Param(
            "l1",
            0.05,
            Message("L1 penalty"),
            Message("A higher value removes more features."),
            bounds=(0.0, 100.0),
            advanced=True,
        ),
        Param(
            "l2",
            0.05,
            Message("L2 penalty"),
            Message("A higher value keeps every weight smaller."),
            bounds=(0.0, 100.0),
            advanced=True,
        ),
        Param(
            "iterations",
            80,
            Message("Iterations"),
            Message("The maximum number of steps that the optimiser (L-BFGS) takes."),
            bounds=(1, 1000),
            advanced=True,
        ),
        Param(
            "unit",
            "auto",
            Message("Cut new text into"),
            Message("This should match the tokens of the training file. “Automatic” works it out from that file."),
            choice_titles={"auto": Message("Automatic"), **UNITS},
            choices=("auto", *UNITS),
            advanced=True,
        ),
    ),
)
