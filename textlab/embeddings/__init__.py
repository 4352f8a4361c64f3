"""Word and document vectors: trained on the corpus, loaded from a file, or given by a pretrained encoder."""
