"""Classifiers. Each gives one probability a class."""
