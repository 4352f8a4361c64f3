"""Ways to turn a document into a dense vector."""

from textlab.core import Corpus, Kind, Method, Param, Settings, Stage
from textlab.embeddings import encoder_store, sizing

POOLING = Param(
    "pooling",
    "idf-weighted mean",
    "Document vector",
    "How a document's word vectors are averaged. Weighting by idf lets rare words count for more.",
    choices=("idf-weighted mean", "mean"),
    advanced=True,
)
DIMENSIONS = Param(
    "dimensions", None, "Vector size", "Numbers in each vector. Automatic: 32 to 100, by corpus size.", bounds=(2, 600)
)
WINDOW = Param(
    "window",
    None,
    "Window",
    "How many words on each side count as context. Narrow finds words used alike, and wide finds words on one topic. "
    "Automatic: 10, or 5 from a million tokens.",
    bounds=(1, 50),
    advanced=True,
)
EPOCHS = Param(
    "epochs",
    None,
    "Epochs",
    "Passes over the corpus. Automatic: more for a small corpus.",
    bounds=(1, 500),
    advanced=True,
)
MIN_COUNT = Param(
    "min_count",
    None,
    "Least count",
    "Rarer words get no vector. Automatic: 2 to 5, by corpus size.",
    bounds=(1, 1000),
    advanced=True,
)
EVERY_CORE = Param(
    "every_core",
    False,
    "Use every core",
    "Quicker, but the same seed no longer gives exactly the same vectors.",
    advanced=True,
)
ARCHITECTURE = Param(
    "architecture",
    "skip-gram",
    "Architecture",
    "Skip-gram guesses the neighbours from a word, and suits small corpora. CBOW does the reverse, and is quicker.",
    choices=("skip-gram", "CBOW"),
)


def _word2vec_seconds(corpus: Corpus, settings: Settings) -> float:
    tokens = sizing.estimated_tokens(corpus)
    steps = tokens * (settings["epochs"] or sizing.automatic_epochs(tokens))
    pairs = 2 if settings["architecture"] == "CBOW" else (settings["window"] or sizing.automatic_window(tokens))
    return float(3 + steps * pairs * (60 + (settings["dimensions"] or sizing.automatic_dimensions(tokens))) / 3e8)


def _encoder_seconds(corpus: Corpus, settings: Settings) -> float:
    offered = encoder_store.OFFERED.get(encoder_store.plain_name(settings["model"]))
    pieces = min(1.7 * sizing.estimated_tokens(corpus), 256 * len(corpus)) + 2 * len(corpus)
    return 8 + pieces * (offered.cost if offered else 5.0) / 8_000


def _encoder_unsuitable(corpus: Corpus, settings: Settings) -> str | None:
    offered = encoder_store.OFFERED.get(encoder_store.plain_name(settings["model"]))
    if offered and offered.english_only and corpus.language in ("ko", "zh", "ja"):
        return (
            f"The encoder {encoder_store.short_name(settings['model'])} reads English only; "
            f"choose {encoder_store.short_name(encoder_store.MULTILINGUAL)} for this corpus."
        )
    return None


WORD2VEC = Method(
    stage=Stage.EMBEDDINGS,
    id="word2vec",
    title="word2vec",
    summary="Learns a vector for each word from the words around it; a document is the mean of its words.",
    formula=r"\max \sum_{(w,c)} \log \sigma(v_w \cdot u_c) + \sum_{k=1}^{5} \log \sigma(-v_w \cdot u_{n_k})",
    strengths="Brings together words, and short texts, that share a meaning but no spelling.",
    limits="One vector a word whatever its sense, and none for an unseen word. Needs much text.",
    citation="Mikolov et al. 2013",
    takes=(Kind.TOKENS,),
    gives=Kind.VECTORS,
    build="textlab.embeddings.word2vec:Word2Vec",
    params=(ARCHITECTURE, DIMENSIONS, WINDOW, EPOCHS, MIN_COUNT, POOLING, EVERY_CORE),
    seconds=_word2vec_seconds,
)

ENCODER = Method(
    stage=Stage.EMBEDDINGS,
    id="encoder",
    title="Pretrained encoder",
    summary="A transformer, trained elsewhere on a great many sentences, reads each text and gives one vector.",
    formula=r"x_d = \frac{\bar h}{\lVert \bar h \rVert}, \quad \bar h = \frac{1}{n} \sum_{i=1}^{n} h_i",
    strengths="Knows meaning and word order from the start, so it works on the smallest corpus.",
    limits="Needs a download, is slow on long texts, and reads only their first few hundred words.",
    citation="Reimers & Gurevych 2019",
    takes=(Kind.TEXT,),
    gives=Kind.VECTORS,
    build="textlab.embeddings.encoder:Encoder",
    params=(
        Param(
            "model",
            encoder_store.ENGLISH,
            "Encoder",
            "A name on the Hugging Face hub, or a folder on this computer.",
            example=encoder_store.MULTILINGUAL,
        ),
    ),
    learns=False,
    unsuitable=_encoder_unsuitable,
    seconds=_encoder_seconds,
)

METHODS = (WORD2VEC, ENCODER)
