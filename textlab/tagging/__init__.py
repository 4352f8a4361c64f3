"""Tagging tokens with a conditional random field."""
