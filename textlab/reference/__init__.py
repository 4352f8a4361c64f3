"""The reference to every method, made from the catalog, and the glossary."""
