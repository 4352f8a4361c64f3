"""The settings that the neural classifiers share, and which of them go together."""

from dataclasses import replace

from textlab.core import Corpus, Param, Settings
from textlab.embeddings.params import VECTORS
from textlab.neural import sizing

EPOCHS = Param(
    "epochs",
    12,
    "Most epochs",
    "Passes over the training rows. With 200 rows or more, the best one is kept.",
    bounds=(1, 100),
)
DROPOUT = Param(
    "dropout",
    0.5,
    "Dropout",
    "The share of features hidden at each step, against over-fitting.",
    bounds=(0.0, 0.9),
    advanced=True,
)
LEARNING_RATE = Param(
    "learning_rate", 0.002, "Learning rate", "The size of each of Adam's steps.", bounds=(0.00001, 0.1), advanced=True
)
BATCH_SIZE = Param(
    "batch_size",
    None,
    "Batch size",
    "Documents in each step. Automatic: 32 to 128 by the model, and fewer for a small corpus.",
    bounds=(2, 512),
    advanced=True,
)
MAX_TOKENS = Param(
    "max_tokens", 300, "Most tokens", "Longer documents are cut to this length.", bounds=(5, 5000), advanced=True
)
UNITS = Param("units", 128, "Units", "Numbers in the state of each direction.", bounds=(2, 1024))
LAYERS = Param("layers", 1, "Layers", "More can learn more, and need more rows and time.", bounds=(1, 5))

VARIANT = Param(
    "variant",
    sizing.RANDOM,
    "Variant",
    "How the words get their vectors. rand learns them from nothing; static keeps pretrained ones as they are; "
    "non-static tunes them. Without pretrained vectors, word2vec first learns some from the training rows.",
    choices=sizing.VARIANTS[:-1],
)
KIM_VARIANT = replace(
    VARIANT, help=f"{VARIANT.help} multichannel reads a kept and a tuned copy together.", choices=sizing.VARIANTS
)
DIMENSIONS = Param(
    "dimensions",
    None,
    "Word vector size",
    "Numbers in each word's vector. Automatic: 128, or 300 as in Kim's paper. Pretrained vectors have their own.",
    bounds=(4, 600),
    advanced=True,
)
SPARE_WORDS = Param(
    "spare_words",
    100_000,
    "Other words kept",
    "How many of the pretrained vectors' first words the model keeps besides the training rows', for new texts.",
    bounds=(0, 200_000),
    advanced=True,
)
AUGMENT = Param(
    "augment",
    0,
    "Augmented copies",
    "Copies of each training row with a few words replaced by synonyms. Test rows are never changed.",
    bounds=(0, 10),
)
THESAURUS = Param(
    "thesaurus",
    "",
    "Synonyms from",
    "A MyThes file or a table of synonyms that you have loaded. Without one, a word's neighbours in word vectors "
    "serve as its synonyms.",
    example="synonyms.csv@0123456789abcdef0123456789abcdef",
)
"""Any step with this setting has the thesaurus sent along with its job."""

AUGMENTING = (AUGMENT, THESAURUS, VECTORS)
READING_WORDS = (DIMENSIONS, MAX_TOKENS, SPARE_WORDS, *AUGMENTING)


def reads_vectors(settings: Settings) -> bool:
    """Whether word vectors, pretrained or from the training rows, take any part."""
    by_neighbours = settings["augment"] and not settings["thesaurus"]
    return bool(by_neighbours or settings.get("variant", sizing.RANDOM) != sizing.RANDOM)


def unused_choice(corpus: Corpus, settings: Settings) -> str | None:
    if settings["thesaurus"] and not settings["augment"]:
        return "A thesaurus is chosen but no augmented copies are made; make some, or leave it out."
    if settings["vectors"] and not reads_vectors(settings):
        remedy = "choose a variant other than rand" if "variant" in settings else "augment with no thesaurus"
        return f"These settings make no use of the pretrained word vectors; {remedy}, or leave them out."
    return None
