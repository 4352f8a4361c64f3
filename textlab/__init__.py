"""TextLab: explore, classify and teach text."""

__version__ = "0.1.0"
