"""The classifiers, in the order of the Train page's menu."""

from textlab.classify.auto_methods import AUTO, AUTO_PRETRAINED
from textlab.classify.linear_methods import (
    BERNOULLI_BAYES,
    COMPLEMENT_BAYES,
    LINEAR_SVM,
    LOGISTIC_REGRESSION,
    NAIVE_BAYES,
    NBSVM,
    ROCCHIO,
)
from textlab.classify.neural_methods import KIM_CNN
from textlab.classify.semi_supervised_methods import SEMI_SUPERVISED
from textlab.classify.similarity_methods import KERNEL_SVM, NEIGHBOURS
from textlab.classify.tree_methods import ADABOOST, BAGGING, DECISION_TREE, GRADIENT_BOOSTING, RANDOM_FOREST

CLASSICAL = (
    *(LINEAR_SVM, LOGISTIC_REGRESSION, NBSVM, NAIVE_BAYES, COMPLEMENT_BAYES, BERNOULLI_BAYES, ROCCHIO),
    *(NEIGHBOURS, KERNEL_SVM),
    *(DECISION_TREE, RANDOM_FOREST, BAGGING, ADABOOST, GRADIENT_BOOSTING),
)

METHODS = (AUTO, AUTO_PRETRAINED, *CLASSICAL, KIM_CNN, *SEMI_SUPERVISED)
