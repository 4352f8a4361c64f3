"""Ways to turn tokens into a document-term matrix."""

from textlab.core import Kind, Method, Param, Stage

NGRAMS = Method(
    stage=Stage.TERMS,
    id="ngrams",
    title="Word counts",
    summary="Counts each word, and each run of neighbouring words, in each document.",
    formula=r"x_{d,t} = \text{times that term } t \text{ occurs in document } d",
    strengths="Quick, exact and easy to read.",
    limits="Loses word order beyond n words, and knows nothing of meaning.",
    citation="Harris 1954",
    takes=(Kind.TOKENS,),
    gives=Kind.COUNTS,
    build="textlab.terms.ngrams:NgramCounter",
    params=(
        Param("shortest", 1, "Shortest n-gram", "The fewest words in a term.", bounds=(1, 5), advanced=True),
        Param(
            "longest",
            None,
            "Longest n-gram",
            "The most words in a term. Automatic: 2 for short documents, else 1.",
            bounds=(1, 5),
        ),
        Param("min_documents", 1, "Least documents", "Leaves out terms found in fewer documents.", bounds=(1, 1000)),
    ),
)

TFIDF = Method(
    stage=Stage.TERMS,
    id="tfidf",
    title="TF-IDF",
    summary="Weighs a term up when a document repeats it, and down when many documents have it.",
    formula=r"w_{d,t} = (1 + \ln tf_{d,t}) \left(\ln \frac{1 + N}{1 + df_t} + 1\right)",
    strengths="A strong, quick baseline in which common words do not drown the rest.",
    limits="Synonyms stay unrelated terms.",
    citation="Spärck Jones 1972",
    takes=(Kind.COUNTS,),
    gives=Kind.WEIGHTS,
    build="textlab.terms.weighting:Weighting",
    params=(Param("tf", "log", "Term frequency", "How much repeating a term counts.", choices=("log", "raw")),),
    features=NGRAMS.chain(),
)

METHODS = (TFIDF, NGRAMS)
