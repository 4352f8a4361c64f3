"""Ways to classify documents."""

from textlab.core import Method

METHODS: tuple[Method, ...] = ()
