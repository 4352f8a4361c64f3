"""What is kept on disk: settings, results, model files and exported tables."""
