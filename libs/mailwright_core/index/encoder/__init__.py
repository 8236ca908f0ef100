"""Text to vectors, with a sentence-transformers model on onnxruntime."""
