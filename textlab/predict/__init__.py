"""Using a model on new texts: which answers to trust, and what share each class has."""
