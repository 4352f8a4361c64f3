"""The declarations of the clustering methods and topic models."""

from dataclasses import replace
from functools import partial

from textlab.core import MATRIX, SPARSE, Corpus, Kind, Message, Method, Param, Settings, Stage
from textlab.embeddings import timing
from textlab.embeddings.methods import WORD2VEC
from textlab.embeddings.settings import ENCODERS, estimated_tokens
from textlab.reduce.methods import LSA
from textlab.terms.methods import NGRAMS

MOST_CLUSTERS = 200
ENCODED_CHARACTERS = 600
"""For the Automatic method, an encoder reads only this much of a text. That shows its subject, and bounds the time."""
K = Param(
    "k",
    None,
    Message("Number of clusters"),
    Message("If you leave this empty, the number is chosen from the texts. The labels are never used."),
    bounds=(2, MOST_CLUSTERS),
)
_TOPICS = replace(K, title=Message("Number of topics"))
_ALPHA = Param(
    "alpha",
    0.1,
    Message("Alpha (α)"),
    Message("The prior for a document's topics. With a lower value, each document has fewer topics."),
    bounds=(0.001, 50.0),
)
_BETA = Param(
    "beta",
    0.1,
    Message("Beta (β)"),
    Message("The prior for a topic's terms. With a lower value, each topic has fewer terms. gensim calls it eta."),
    bounds=(0.001, 1.0),
)
RELEVANCE = Param(
    "relevance",
    1.0,
    Message("Relevance (λ)"),
    Message(
        "With 1, terms are ranked by their probability in the topic. With 0, they are ranked by how much more likely "
        "they are in the topic than in the whole corpus. Most readers understand topics best at about 0.6."
    ),
    bounds=(0.0, 1.0),
)
TOP_TERMS = Param(
    "top", 30, Message("Number of terms"), Message("The number of terms of each topic."), bounds=(1, 10_000)
)

_clusterer = partial(Method, stage=Stage.CLUSTER, gives=Kind.CLUSTERS, handles_new=False)


def _sample_size(default: int, most: int) -> Param:
    title = Message("Maximum number of documents")
    help_text = Message(
        "In a larger corpus, the method learns from a sample of this size. "
        "The other documents are then added to the clusters."
    )
    return Param("most_documents", default, title, help_text, bounds=(100, most), advanced=True)


def _auto_seconds(corpus: Corpus, settings: Settings) -> float:
    sampled = min(len(corpus), settings["most_documents"])
    by_words = 1 + corpus.characters / 4e6 + sampled / 4_000 + (sampled / 8_000) ** 2 + len(corpus) / 30_000
    share_read = min(sampled / max(len(corpus), 1), sampled * ENCODED_CHARACTERS / max(corpus.characters, 1))
    return float(by_words + sum(timing.encoding(corpus, name, share_read) for name in settings["encoders"]))


def _dirichlet_seconds(corpus: Corpus, settings: Settings) -> float:
    readings = settings["passes"] * min(len(corpus), settings["most_documents"]) + len(corpus)
    return float(2 + readings * (1 + corpus.characters / max(len(corpus), 1) / 500) / 15_000)


def automatic_iterations(words: float) -> int:
    """Returns how often the Gibbs sampler visits each word. A small corpus can afford more iterations."""
    return int(min(max(round(1e8 / max(words, 1) / 50) * 50, 200), 1000))


def _gibbs_seconds(corpus: Corpus, settings: Settings) -> float:
    words = estimated_tokens(corpus) * min(settings["most_documents"] / max(len(corpus), 1), 1)
    draws = words * (settings["iterations"] or automatic_iterations(words))
    return float(0.2 + draws * (14 + (settings["k"] or 10)) / 1e9)


def _one_over_topics(prior: Param) -> Param:
    help_text = Message("{meaning} The automatic value is 1 divided by the number of topics.", meaning=prior.help)
    return replace(prior, default=None, help=help_text, bounds=(0.001, 1.0), added_later=True)


def _lck_nfc_seconds(corpus: Corpus, settings: Settings) -> float:
    words = min(estimated_tokens(corpus), len(corpus) * settings["max_tokens"])
    trained = words * min(settings["most_documents"] / max(len(corpus), 1), 1)
    network = ((3 + settings["rounds"]) * trained + (1 + settings["rounds"]) * words / 5) / 80_000
    return float(4 + network + (WORD2VEC.seconds(corpus, WORD2VEC.step().settings) if WORD2VEC.seconds else 0))


AUTO = _clusterer(
    id="auto",
    title=Message("Automatic"),
    summary=Message(
        "Runs k-means on several representations of the texts, and keeps the clusters that best predict the words "
        "of their documents. It blends in an encoder's view, if one is given and the words support it."
    ),
    formula=r"\max_c \sum_d \sum_t w_{d,t} \ln P(t \mid \text{the other documents of } c_d)",
    strengths=Message("It suits short and long texts in any language. It needs no download and no settings."),
    limits=Message("It groups texts by subject, not by tone or intent. Each document is in only one cluster."),
    takes=(Kind.SOURCE,),
    build="textlab.cluster.auto:Auto",
    params=(K, _sample_size(20_000, 50_000), ENCODERS),
    seconds=_auto_seconds,
)

KMEANS = _clusterer(
    id="kmeans",
    title=Message("k-means"),
    summary=Message(
        "Assigns each document to the nearest of k centres, moves each centre to the middle of its documents, and "
        "repeats."
    ),
    formula=r"\min \sum_{j=1}^{k} \sum_{x \in C_j} \lVert x - \mu_j \rVert^2, \quad \lVert x \rVert = 1",
    strengths=Message("It is quick for a corpus of any size, and works with every representation."),
    limits=Message("It prefers round clusters of similar size. The result depends on the random starting centres."),
    citation="Lloyd 1982; Arthur & Vassilvitskii 2007; Sculley 2010",
    takes=MATRIX,
    build="textlab.cluster.algorithms:KMeans",
    params=(
        K,
        Param(
            "starts",
            5,
            Message("Number of starts"),
            Message(
                "k-means runs this many times from different starting centres, and keeps the most compact clusters."
            ),
            bounds=(1, 50),
            advanced=True,
        ),
    ),
    features=LSA.chain(dimensions=30),
    seconds=lambda corpus, settings: 0.5 + settings["starts"] * min(len(corpus), 60_000) / 50_000,
)

AGGLOMERATIVE = _clusterer(
    id="agglomerative",
    title=Message("Agglomerative"),
    summary=Message(
        "Merges the two nearest groups again and again. This gives a tree in which broad themes contain narrower ones."
    ),
    formula=r"\Delta(A, B) = \frac{|A|\,|B|}{|A| + |B|} \lVert \mu_A - \mu_B \rVert^2 \quad \text{(Ward)}",
    strengths=Message("Its tree diagram (dendrogram) shows how the clusters are related, at every level of detail."),
    limits=Message(
        "It compares every pair of documents, so it uses a sample of a large corpus. It never undoes a merge."
    ),
    citation="Ward 1963",
    takes=(Kind.VECTORS,),
    build="textlab.cluster.algorithms:Agglomerative",
    params=(
        K,
        Param(
            "linkage",
            "ward",
            Message("Linkage"),
            Message(
                "How the distance between two groups is measured. Ward merges the pair that adds the least variance. "
                "Average uses the mean cosine distance between their documents, and complete uses the largest."
            ),
            choices=("ward", "average", "complete"),
            choice_titles={"ward": Message("Ward"), "average": Message("Average"), "complete": Message("Complete")},
            advanced=True,
        ),
        _sample_size(5_000, 10_000),
    ),
    features=LSA.chain(dimensions=30),
    seconds=lambda corpus, settings: 0.5 + (min(len(corpus), settings["most_documents"]) / 4_000) ** 2,
)

HDBSCAN = _clusterer(
    id="hdbscan",
    title=Message.verbatim("HDBSCAN"),
    summary=Message(
        "Finds dense regions, where many documents are close together. The other documents get no cluster."
    ),
    formula=r"d'(a, b) = \max(\mathrm{core}(a), \mathrm{core}(b), d(a, b))",
    strengths=Message("It finds the number of clusters itself, and does not force unusual documents into a cluster."),
    limits=Message(
        "It often leaves half of the texts without a cluster. It compares every pair of documents, so it uses a "
        "sample of a large corpus."
    ),
    citation="Campello, Moulavi & Sander 2013",
    takes=(Kind.VECTORS,),
    build="textlab.cluster.algorithms:Hdbscan",
    params=(
        Param(
            "smallest_cluster",
            None,
            Message("Smallest cluster"),
            Message("The minimum number of documents in a cluster."),
            bounds=(2, 50_000),
        ),
        Param(
            "neighbours",
            5,
            Message("Neighbours"),
            Message(
                "A document in a dense region needs this many close neighbours. A higher number leaves more documents "
                "without a cluster."
            ),
            bounds=(1, 100),
            advanced=True,
        ),
        Param(
            "selection",
            "stable",
            Message("Clusters to keep"),
            Message(
                "“Stable” keeps the clusters that last over the widest range of densities, but divides a cluster that "
                "holds most of the documents. “Fine” keeps the smallest clusters."
            ),
            choices=("stable", "fine"),
            choice_titles={"stable": Message("Stable"), "fine": Message("Fine")},
            advanced=True,
        ),
        _sample_size(4_000, 6_000),
    ),
    features=LSA.chain(dimensions=15),
    seconds=lambda corpus, settings: 0.5 + (min(len(corpus), settings["most_documents"]) / 3_000) ** 2,
)

NMF_TOPICS = _clusterer(
    id="nmf-topics",
    title=Message("Topics by NMF"),
    summary=Message(
        "Describes each document as a sum of topics. A topic is a list of weighted words. A document's cluster is "
        "its main topic."
    ),
    formula=r"\min_{W, H \ge 0} \lVert X - W H \rVert_F^2",
    strengths=Message("It is quick and stable, and finds clear topics even in short texts."),
    limits=Message(
        "Its topic shares are not probabilities. A phrase that is often repeated can take up a whole topic."
    ),
    citation="Lee & Seung 1999; Xu, Liu & Gong 2003",
    takes=SPARSE,
    build="textlab.cluster.topics.models:NmfTopics",
    params=(_TOPICS, _sample_size(30_000, 200_000)),
    features=LSA.features,
    seconds=lambda corpus, _: 1 + corpus.characters / 4e6,
)

GIBBS_TOPICS = _clusterer(
    id="gibbs-topics",
    title=Message("Topics by latent Dirichlet allocation"),
    summary=Message(
        "Assumes that the words of each document come from a mixture of topics, and estimates those topics by "
        "Gibbs sampling."
    ),
    formula=(
        r"P(z_i = t) \propto (n_{d,t} + \alpha)\, \frac{n_{t,w} + \beta}{n_t + V \beta} "
        r"\quad \text{(counted without token } i)"
    ),
    strengths=Message(
        "It gives each document's mixture of topics as probabilities. It is the usual topic model in research."
    ),
    limits=Message("Its topics change with the random seed. Very common words appear in many topics."),
    citation="Blei, Ng & Jordan 2003; Griffiths & Steyvers 2004",
    takes=(Kind.COUNTS,),
    build="textlab.cluster.topics.models:GibbsTopics",
    params=(
        _TOPICS,
        _ALPHA,
        _BETA,
        Param(
            "iterations",
            None,
            Message("Iterations"),
            Message(
                "How many times the topic of each word is drawn. The automatic value is 1,000 for a small corpus, "
                "and falls to 200 for a large one."
            ),
            bounds=(10, 10_000),
        ),
        _sample_size(50_000, 200_000),
    ),
    features=NGRAMS.chain(longest=1),
    seconds=_gibbs_seconds,
)

DIRICHLET_TOPICS = _clusterer(
    id="dirichlet-topics",
    title=Message("Variational latent Dirichlet allocation"),
    summary=Message("Latent Dirichlet allocation, estimated by variational Bayes as in gensim and scikit-learn."),
    formula=r"P(w \mid d) = \sum_z P(w \mid z)\, P(z \mid d), \quad P(z \mid d) \sim \mathrm{Dirichlet}(\alpha)",
    strengths=Message("It suits a comparison with studies that used gensim or scikit-learn."),
    limits=Message("It is slow, and weak on short texts. Its topics change with the random seed."),
    citation="Blei, Ng & Jordan 2003; Hoffman, Blei & Bach 2010",
    takes=(Kind.COUNTS,),
    build="textlab.cluster.topics.models:DirichletTopics",
    params=(
        _TOPICS,
        _one_over_topics(_ALPHA),
        _one_over_topics(_BETA),
        Param(
            "passes",
            10,
            Message("Passes"),
            Message("How many times the method reads the corpus."),
            bounds=(1, 200),
            advanced=True,
        ),
        _sample_size(10_000, 200_000),
    ),
    features=NGRAMS.chain(longest=1),
    seconds=_dirichlet_seconds,
)

LCK_NFC = _clusterer(
    id="lck-nfc",
    title=Message("LCK-NFC (neural feedback)"),
    summary=Message(
        "A BiLSTM and a CNN turn each text into a vector, and k-means groups the vectors. The network then learns "
        "to make the groups more compact."
    ),
    formula=r"L = 1 - \frac{1}{n} \sum_i \frac{b_i - a_i}{\max(a_i, b_i)}",
    strengths=Message(
        "It learns its features and its clusters together, which can help when there are thousands of short texts."
    ),
    limits=Message(
        "It is slow, and worse than LSA on long texts. It raises the silhouette of any grouping, even a wrong one."
    ),
    citation="Yang Fan et al. 2018",
    takes=(Kind.SOURCE,),
    build="textlab.cluster.lck_nfc:LckNfc",
    params=(
        K,
        Param(
            "rounds",
            5,
            Message("Rounds of feedback"),
            Message("In each round, the network trains for one epoch and then k-means runs again."),
            bounds=(0, 30),
        ),
        Param(
            "bilstm",
            True,
            Message.verbatim("BiLSTM"),
            Message("If this is off, the CNN reads each word without its context."),
            advanced=True,
        ),
        Param(
            "hidden",
            32,
            Message("LSTM size"),
            Message("The number of dimensions of the LSTM's state in each direction."),
            bounds=(4, 256),
            advanced=True,
        ),
        Param(
            "filters",
            128,
            Message("Filters"),
            Message("The number of dimensions of each text's vector."),
            bounds=(4, 512),
            advanced=True,
        ),
        Param(
            "word_dropout",
            0.6,
            Message("Word dropout"),
            Message("The share of words that are hidden during training, so that no single word decides the cluster."),
            bounds=(0.0, 0.9),
            advanced=True,
        ),
        Param(
            "learning_rate",
            0.003,
            Message("Learning rate"),
            Message("The size of each step that the optimiser (Adam) takes."),
            bounds=(1e-5, 0.1),
            advanced=True,
        ),
        Param(
            "max_tokens",
            100,
            Message("Maximum number of words"),
            Message("Longer documents are cut to this length."),
            bounds=(5, 1000),
            advanced=True,
        ),
        _sample_size(20_000, 200_000),
    ),
    seconds=_lck_nfc_seconds,
)

TOPIC_MODELS = (GIBBS_TOPICS, DIRICHLET_TOPICS, NMF_TOPICS)
METHODS = (AUTO, KMEANS, AGGLOMERATIVE, HDBSCAN, NMF_TOPICS, GIBBS_TOPICS, DIRICHLET_TOPICS, LCK_NFC)
