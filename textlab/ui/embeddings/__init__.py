"""The Embeddings page, and the inputs and prompts through which any page gets pretrained vectors and encoders."""
