"""Names for the array types that pass between steps."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any
"""One row a document: a float32 SciPy CSR matrix, or a dense array."""
