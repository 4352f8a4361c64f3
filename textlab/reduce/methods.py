"""Ways to reduce the number of dimensions."""

from textlab.reduce.linear_methods import DISCRIMINANT, ICA, LSA, NMF, PCA

METHODS = (PCA, LSA, NMF, ICA, DISCRIMINANT)
