"""What each score is called, what it means, and how it is written."""

import math

TITLES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "mcc": "MCC",
    "kappa": "Kappa",
    "auc": "AUC",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
}
MEANINGS = {
    "accuracy": "The share of test rows given their right label.",
    "macro_f1": "Precision and recall in one figure, with every class counting equally.",
    "mcc": "Matthews' correlation with the labels: 1 is perfect and 0 is chance, whatever the class sizes.",
    "kappa": "Cohen's kappa: how much of the way from chance agreement (0) to perfect agreement (1) the model gets.",
    "auc": "How often a row of a class is ranked above a row of another: 1 is always and 0.5 is chance.",
    "precision": "Of the rows given this class, the share that really have it.",
    "recall": "Of the rows that have this class, the share that were found.",
    "specificity": "Of the rows of other classes, the share rightly not given this one.",
    "f": "Precision and recall in one figure. Beta says how many times as much recall matters.",
}
RANKED_BY = ("accuracy", "macro_f1", "mcc", "auc")


def pattern(score: str) -> str:
    return ".3f" if score in ("mcc", "kappa", "auc") else ".1%"


def written(score: str, value: float) -> str:
    return "–" if math.isnan(value) else format(value, pattern(score)).replace("-", "−")


def written_probability(value: float) -> str:
    """Never rounded to certainty."""
    return "over 99%" if value > 0.99 else "under 1%" if value < 0.01 else f"{value:.0%}"


def written_interval(score: str, interval: tuple[float, float]) -> str:
    return (
        "" if math.isnan(interval[0]) else f"{written(score, interval[0]).rstrip('%')} to {written(score, interval[1])}"
    )
