from textlab.core import Method

SEMI_SUPERVISED: tuple[Method, ...] = ()
