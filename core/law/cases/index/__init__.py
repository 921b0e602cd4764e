"""What is derived from the stored judgments: keywords, vectors and links between cases."""
