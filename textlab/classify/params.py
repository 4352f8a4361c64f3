"""The settings that several classifiers share."""

from textlab.core import Param

BALANCE = Param(
    "balance",
    False,
    "Give every class equal weight",
    "For unbalanced data: finds more of the rare classes' documents, usually at some cost in overall accuracy.",
)
SEARCH = Param(
    "search",
    False,
    "Search for the best setting",
    "Tries a few values of the setting that matters most, on splits of the training rows, and keeps the best.",
)
C = Param(
    "c", 1.0, "C", "Higher fits the training rows more closely; lower keeps the model simpler.", bounds=(0.001, 1000.0)
)
