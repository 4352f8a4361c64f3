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
from textlab.classify.neural_methods import CHAR_CNN, DBN, DNN, KIM_CNN, TRANSFORMER
from textlab.classify.recurrent_methods import GRU, HAN, LSTM, RCNN, RNN
from textlab.classify.rmdl_method import RMDL
from textlab.classify.semi_supervised_methods import SEMI_SUPERVISED
from textlab.classify.similarity_methods import KERNEL_SVM, NEIGHBOURS
from textlab.classify.tree_methods import ADABOOST, BAGGING, DECISION_TREE, GRADIENT_BOOSTING, RANDOM_FOREST

CLASSICAL = (
    *(LINEAR_SVM, LOGISTIC_REGRESSION, NBSVM, NAIVE_BAYES, COMPLEMENT_BAYES, BERNOULLI_BAYES, ROCCHIO),
    *(NEIGHBOURS, KERNEL_SVM),
    *(DECISION_TREE, RANDOM_FOREST, BAGGING, ADABOOST, GRADIENT_BOOSTING),
)
NEURAL = (KIM_CNN, CHAR_CNN, DNN, RNN, LSTM, GRU, RCNN, HAN, DBN, RMDL, TRANSFORMER)

MOST_NEEDED = (AUTO, AUTO_PRETRAINED, LINEAR_SVM, LOGISTIC_REGRESSION, NAIVE_BAYES, KIM_CNN, TRANSFORMER)
FAMILIES = {"Classical": CLASSICAL, "Neural": NEURAL, "Semi-supervised": SEMI_SUPERVISED}

METHODS = (AUTO, AUTO_PRETRAINED, *CLASSICAL, *NEURAL, *SEMI_SUPERVISED)
