"""Linear classifiers, from scikit-learn."""

from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from textlab.classify.calibration import TemperatureScaled


def linear_svm(c: float, seed: int) -> TemperatureScaled:
    return TemperatureScaled(LinearSVC(C=c, random_state=seed), seed)


def logistic_regression(c: float) -> LogisticRegression:
    return LogisticRegression(C=c, max_iter=300)


def naive_bayes(smoothing: float) -> MultinomialNB:
    return MultinomialNB(alpha=smoothing)
