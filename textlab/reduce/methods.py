"""Ways to reduce the number of dimensions."""

from textlab.core import Method

METHODS: tuple[Method, ...] = ()
