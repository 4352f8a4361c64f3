"""Ways to reduce the number of dimensions."""

from textlab.core import Method
from textlab.reduce.layout_methods import TSNE, UMAP
from textlab.reduce.linear_methods import DISCRIMINANT, ICA, LSA, NMF, PCA
from textlab.reduce.neural_methods import CONVOLUTIONAL_AUTOENCODER, DENSE_AUTOENCODER, RECURRENT_AUTOENCODER
from textlab.reduce.random_methods import GAUSSIAN_PROJECTION, KERNEL_PCA, KITCHEN_SINKS, SPARSE_PROJECTION

METHODS = (
    *(PCA, TSNE, UMAP, LSA, NMF, ICA, KERNEL_PCA, DISCRIMINANT),
    *(DENSE_AUTOENCODER, CONVOLUTIONAL_AUTOENCODER, RECURRENT_AUTOENCODER),
    *(GAUSSIAN_PROJECTION, SPARSE_PROJECTION, KITCHEN_SINKS),
)

_FLATTENED = "Points far apart do differ, but close ones may not: the map flattens thousands of directions into a few."
_BENT = "The network bends space as it likes, so neither the axes nor the gaps between groups mean anything."
_RANDOM = "With so few dimensions these distances are mostly chance. The method is meant for hundreds."
_CAUTIONS = {
    TSNE: "Only closeness counts: the sizes of groups and of gaps mean nothing.",
    UMAP: "Only closeness counts. Groups look tighter and further apart than they are, and gaps are no measure.",
    NMF: "Each axis is the amount of one part. Documents near the corner have little of any, and need not be alike.",
    DISCRIMINANT: "Distance here is about the labels: documents of one class lie close even when their words differ.",
    **dict.fromkeys((DENSE_AUTOENCODER, CONVOLUTIONAL_AUTOENCODER, RECURRENT_AUTOENCODER), _BENT),
    **dict.fromkeys((GAUSSIAN_PROJECTION, SPARSE_PROJECTION, KITCHEN_SINKS), _RANDOM),
}


def caution_for(method: Method) -> str:
    """What the distances on a method's map do not mean."""
    return _CAUTIONS.get(method, _FLATTENED)
