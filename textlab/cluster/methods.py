"""Ways to group documents."""

from textlab.core import Method

METHODS: tuple[Method, ...] = ()
