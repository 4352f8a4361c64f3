"""Fewer dimensions: the methods, and the maps made with them."""
