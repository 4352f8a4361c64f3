"""Scores of held-out predictions, as fractions."""

import numpy as np

from textlab.evaluate.evaluation import Evaluation


def scores(evaluation: Evaluation) -> dict[str, float]:
    from sklearn import metrics

    truth, predicted = evaluation.truth.codes, evaluation.predicted
    found = {"accuracy": metrics.accuracy_score(truth, predicted), "mcc": metrics.matthews_corrcoef(truth, predicted)}
    for average in ("macro", "micro"):
        values = metrics.precision_recall_fscore_support(truth, predicted, average=average, zero_division=0)
        found |= {
            f"{average}_{name}": value for name, value in zip(("precision", "recall", "f1"), values, strict=False)
        }
    tested = np.unique(truth)
    areas = [metrics.roc_auc_score(truth == code, evaluation.probabilities[:, code]) for code in tested]
    found["auc"] = np.mean(areas) if len(tested) > 1 else np.nan
    return {name: float(value) for name, value in found.items()}
