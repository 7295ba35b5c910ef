"""What a learner has learned about hearing: its own codebooks, or its own segmenter."""
