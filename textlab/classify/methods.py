"""The classifiers."""

from textlab.classify.neural_methods import KIM_CNN
from textlab.core import MATRIX, SPARSE, Kind, Method, Param, Stage
from textlab.terms.methods import TFIDF

_C_HELP = "Higher fits the training rows more closely; lower keeps the model simpler."

LINEAR_SVM = Method(
    stage=Stage.CLASSIFY,
    id="linear-svm",
    title="Linear SVM",
    summary="Separates each class from the rest by the widest possible margin.",
    formula=r"\min_w \tfrac12 \lVert w \rVert^2 + C \sum_i \max(0,\, 1 - y_i\, w \cdot x_i)^2",
    strengths="Quick, and hard to beat on term weights.",
    limits="Sees word order only through n-grams.",
    citation="Joachims 1998",
    takes=MATRIX,
    gives=Kind.CLASSES,
    build="textlab.classify.linear:linear_svm",
    params=(Param("c", 1.0, "C", _C_HELP, bounds=(0.001, 1000.0)),),
    features=TFIDF.chain(),
    uses_labels=True,
)

LOGISTIC_REGRESSION = Method(
    stage=Stage.CLASSIFY,
    id="logistic-regression",
    title="Logistic regression",
    summary="Adds up a weight for each term and turns the sums into probabilities.",
    formula=r"P(c \mid x) = \frac{e^{w_c \cdot x}}{\sum_k e^{w_k \cdot x}}",
    strengths="Its weights can be read, and it gives probabilities directly.",
    limits="Slower than an SVM with many classes and terms.",
    citation="Cox 1958",
    takes=MATRIX,
    gives=Kind.CLASSES,
    build="textlab.classify.linear:logistic_regression",
    params=(Param("c", 30.0, "C", _C_HELP, bounds=(0.001, 1000.0)),),
    features=TFIDF.chain(),
    uses_labels=True,
)

NAIVE_BAYES = Method(
    stage=Stage.CLASSIFY,
    id="naive-bayes",
    title="Naive Bayes",
    summary="Picks the class under which the document's terms are most likely, taking them as independent.",
    formula=r"P(c \mid d) \propto P(c) \prod_t P(t \mid c)^{x_t}",
    strengths="Trains in one pass, and works with few rows.",
    limits="Its probabilities are rough, and it needs weights that are not negative.",
    citation="McCallum & Nigam 1998",
    takes=SPARSE,
    gives=Kind.CLASSES,
    build="textlab.classify.linear:naive_bayes",
    params=(
        Param("smoothing", 0.05, "Smoothing", "The weight given to terms unseen in a class.", bounds=(0.001, 10.0)),
    ),
    features=TFIDF.chain(),
    uses_labels=True,
)

METHODS = (LINEAR_SVM, LOGISTIC_REGRESSION, NAIVE_BAYES, KIM_CNN)
